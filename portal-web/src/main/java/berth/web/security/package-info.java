/** Who is calling: a bearer token under {@code /api/}, and a session everywhere else. */
@NullMarked
package berth.web.security;

import org.jspecify.annotations.NullMarked;
