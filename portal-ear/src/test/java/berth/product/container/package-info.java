/** The tests that {@code AccessIT} runs inside WildFly, and their helpers. */
@NullMarked
package berth.product.container;

import org.jspecify.annotations.NullMarked;
