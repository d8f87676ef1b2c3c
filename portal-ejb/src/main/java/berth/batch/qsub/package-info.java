/** What the schedulers with {@code qsub}, {@code qstat} and {@code qdel} share: arrays of one range, held legs, and ranks placed by a host file. */
@NullMarked
package berth.batch.qsub;

import org.jspecify.annotations.NullMarked;
