/** OpenPBS and PBS Professional, reached over SSH. */
@NullMarked
package berth.pbs;

import org.jspecify.annotations.NullMarked;
