/** The {@code berth} command. It plans from LDIF files by itself, starts the portal, and otherwise is a client of the HTTP API. */
@NullMarked
package berth.cli;

import org.jspecify.annotations.NullMarked;
