package berth.batch.qsub;

import berth.description.JobDescription;
import berth.text.BadValue;
import berth.text.Message;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The options of {@code qsub} that a job or an admin may add.
 *
 * @param others a regular expression for the allowed options besides {@code -l}
 * @param reserved a regular expression for the names of the resources that Berth asks for itself
 */
public record QsubOptions(String others, String reserved) {
    private static final String WORD = "[\\w.:+*|&/@-]+";
    private static final Pattern RESOURCES = Pattern.compile("-l +\\w+(=" + WORD + ")?(,\\w+(=" + WORD + ")?)*");

    public boolean owns(String option) {
        return RESOURCES.matcher(option).matches() || option.matches("(" + others + ")" + WORD);
    }

    /** @throws BadValue if the option is not allowed, or would change the reservation */
    public String checked(String option) {
        if (!owns(option)) {
            throw new BadValue("needs.qsub-option", option);
        } else if (option.startsWith("-l")
                && Stream.of(option.substring(2).strip().split(","))
                        .anyMatch(each -> each.matches("(" + reserved + ")(=.*)?"))) {
            throw new BadValue("needs.qsub-reserved", option);
        }
        return option;
    }

    /** Returns the reason to refuse a job with {@code qos} or {@code features}, which {@code qsub} cannot ask for. */
    public static Optional<Message> whyNeedsQosOrFeatures(JobDescription job) {
        return Stream.of("qos", "features")
                .filter(field -> field.equals("qos")
                        ? job.routing().qos().isPresent()
                        : !job.requirements().features().isEmpty())
                .findFirst()
                .map(field -> Message.of("offered.no-such-field", field));
    }
}
