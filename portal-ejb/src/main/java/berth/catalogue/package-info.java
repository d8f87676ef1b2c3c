/** What clusters offer: an immutable snapshot of queues, node types and software. What is not published is an empty {@code Optional}. Uses {@code text}. */
@NullMarked
package berth.catalogue;

import org.jspecify.annotations.NullMarked;
