/** Classes that {@code AccessIT} adds to the EJB module, since that module cannot see the web module with the tests. */
@NullMarked
package berth.product.container.ejbjar;

import org.jspecify.annotations.NullMarked;
