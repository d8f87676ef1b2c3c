/** Projects, whose members see each other's jobs and templates. */
@NullMarked
package berth.application.projects;

import org.jspecify.annotations.NullMarked;
