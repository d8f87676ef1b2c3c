/** The HTTP API under {@code /api/v1}, and the downloads that it shares with the pages. Thin: it calls the same EJBs as they do. */
@NullMarked
package berth.web.api;

import org.jspecify.annotations.NullMarked;
