/** From a description, a catalogue and a {@link berth.placement.Situation} to a plan. Plain Java with no I/O. Uses {@code description}, {@code catalogue} and {@code text}. */
@NullMarked
package berth.placement;

import org.jspecify.annotations.NullMarked;
