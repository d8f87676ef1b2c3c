/** Grid Engine: Son of Grid Engine and its relatives, reached over SSH. */
@NullMarked
package berth.gridengine;

import org.jspecify.annotations.NullMarked;
