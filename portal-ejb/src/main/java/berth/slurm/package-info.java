/** Slurm's dialect: directives, commands and replies. An adapter on top of {@code shell}. */
@NullMarked
package berth.slurm;

import org.jspecify.annotations.NullMarked;
