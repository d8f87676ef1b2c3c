/** The numbers that a job's files hold, and the table of them for a sweep. */
@NullMarked
package berth.job.results;

import org.jspecify.annotations.NullMarked;
