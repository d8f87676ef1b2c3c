/** A job, its states, and the workers that move it on. The database is the queue, and no transaction is open during a remote call. Uses {@code scheduler} and what that uses. */
@NullMarked
package berth.dispatch;

import org.jspecify.annotations.NullMarked;
