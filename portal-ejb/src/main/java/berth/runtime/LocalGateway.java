package berth.runtime;

import berth.placement.Standing;
import berth.scheduler.Gateway;
import berth.scheduler.Lane;
import berth.scheduler.Scheduler;

/** This machine, where everything runs as the portal's own account. */
record LocalGateway(Scheduler own) implements Gateway {
    @Override
    public Scheduler as(Lane.Person person) {
        throw new IllegalArgumentException("local has no personal logins");
    }

    @Override
    public Standing examine(Lane.Person person) {
        return Standing.UNKNOWN;
    }

    @Override
    public void rest() {}

    @Override
    public void close() {
        own.close();
    }
}
