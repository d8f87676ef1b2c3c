package berth.dispatch;

import berth.persistence.TestDatabase;

class DispatchOnH2Test extends DispatchContract {
    private static final TestDatabase DATABASE =
            new TestDatabase("jdbc:h2:mem:dispatch;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=20000");

    @Override
    TestDatabase database() {
        return DATABASE;
    }
}
