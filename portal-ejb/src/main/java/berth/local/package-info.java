/** This machine as the cluster {@code local}: what it offers, and a small queue that outlives the portal. An adapter on top of {@code shell}. */
@NullMarked
package berth.local;

import org.jspecify.annotations.NullMarked;
