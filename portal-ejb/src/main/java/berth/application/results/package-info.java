/** Gives users the results tables of their jobs and sweeps. */
@NullMarked
package berth.application.results;

import org.jspecify.annotations.NullMarked;
