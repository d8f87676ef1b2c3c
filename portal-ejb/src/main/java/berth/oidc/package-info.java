/** Signing in through an OpenID Connect provider. */
@NullMarked
package berth.oidc;

import org.jspecify.annotations.NullMarked;
