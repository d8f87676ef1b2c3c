/** The boundary to batch systems: submit, observe, cancel and fetch, all by a job's token. Uses {@code placement} and what that uses. */
@NullMarked
package berth.scheduler;

import org.jspecify.annotations.NullMarked;
