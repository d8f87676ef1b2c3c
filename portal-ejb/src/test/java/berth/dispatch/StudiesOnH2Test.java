package berth.dispatch;

import berth.persistence.TestDatabase;

class StudiesOnH2Test extends StudiesContract {
    private static final TestDatabase DATABASE =
            new TestDatabase("jdbc:h2:mem:studies;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=20000");

    @Override
    TestDatabase database() {
        return DATABASE;
    }
}
