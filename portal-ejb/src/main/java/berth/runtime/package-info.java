/** Starts and stops the portal: reads the settings, and connects the adapters to the application. The only package that may use them all. */
@NullMarked
package berth.runtime;

import org.jspecify.annotations.NullMarked;
