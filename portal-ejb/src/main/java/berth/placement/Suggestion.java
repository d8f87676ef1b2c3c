package berth.placement;

import berth.text.Message;
import java.util.Map;

/** A change that makes a job fit, or fit better. In {@code change} an empty {@code Optional} removes the field. */
public record Suggestion(Message text, Map<String, Object> change) {}
