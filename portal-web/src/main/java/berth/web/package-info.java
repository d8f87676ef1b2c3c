/** What the pages and the routes share. */
@NullMarked
package berth.web;

import org.jspecify.annotations.NullMarked;
