/** Values as people write and read them: sizes, times, messages, YAML and JSON. Uses no other package. */
@NullMarked
package berth.text;

import org.jspecify.annotations.NullMarked;
