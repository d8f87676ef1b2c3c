/** One backing bean for each page, and the values that the pages show. */
@NullMarked
package berth.web.pages;

import org.jspecify.annotations.NullMarked;
