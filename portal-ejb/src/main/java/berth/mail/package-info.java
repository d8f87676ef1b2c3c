/** Sends letters through the site's SMTP server, with Jakarta Mail. */
@NullMarked
package berth.mail;

import org.jspecify.annotations.NullMarked;
