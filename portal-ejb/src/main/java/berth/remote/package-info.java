/** HTTPS and SFTP servers that jobs name as places. */
@NullMarked
package berth.remote;

import org.jspecify.annotations.NullMarked;
