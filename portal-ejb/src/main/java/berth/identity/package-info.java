/** Users, their roles and their API tokens. Uses {@code text}. */
@NullMarked
package berth.identity;

import org.jspecify.annotations.NullMarked;
