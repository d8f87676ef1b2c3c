/** Other systems' job files, as job descriptions. */
@NullMarked
package berth.importing;

import org.jspecify.annotations.NullMarked;
