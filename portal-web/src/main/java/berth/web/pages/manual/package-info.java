/** Serves the manual, which the build copies from the project's Markdown files. It needs no login and no network. */
@NullMarked
package berth.web.pages.manual;

import org.jspecify.annotations.NullMarked;
