/** The EJBs that pages and routes call. Roles and ownership are checked here. Uses every package but the adapters. */
@NullMarked
package berth.application;

import org.jspecify.annotations.NullMarked;
