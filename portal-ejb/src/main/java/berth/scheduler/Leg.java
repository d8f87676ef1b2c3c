package berth.scheduler;

/**
 * One leg of a job with {@code checkpoint}.
 *
 * @param number counts from 1
 * @param limit the most legs that the job may have
 */
public record Leg(int number, int limit) {
    public boolean isLast() {
        return number == limit;
    }

    public Leg next() {
        return new Leg(number + 1, limit);
    }
}
