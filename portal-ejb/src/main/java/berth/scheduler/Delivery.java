package berth.scheduler;

import berth.text.Message;
import java.util.List;

/** @param missing outputs named without a wildcard that the job did not write
 * @param problems files that exist and were not delivered */
public record Delivery(List<String> missing, List<Message> problems) {}
