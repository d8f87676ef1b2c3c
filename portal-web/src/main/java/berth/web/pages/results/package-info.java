/** The pages that show a sweep's results, and add a result by picking a number in a log. */
@NullMarked
package berth.web.pages.results;

import org.jspecify.annotations.NullMarked;
