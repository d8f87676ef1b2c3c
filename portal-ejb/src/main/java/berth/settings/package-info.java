/** {@code berth.yaml} as typed values, and the layout of the home directory. Uses {@code text}. */
@NullMarked
package berth.settings;

import org.jspecify.annotations.NullMarked;
