/** Runs jobs wherever there is bash, over SSH or on this machine: staging, the batch script, the control directory and fetching. A {@link berth.shell.BatchSystem} adds what is particular to one scheduler. An adapter. */
@NullMarked
package berth.shell;

import org.jspecify.annotations.NullMarked;
