package berth.scheduler;

/** How much of one job's results the portal will take. */
public record Room(long bytes, int files) {}
