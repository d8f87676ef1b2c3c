/** What a user asks for: the job description, its parser and its validation. Uses {@code text}. */
@NullMarked
package berth.description;

import org.jspecify.annotations.NullMarked;
