package berth.connector;

import berth.batch.qsub.QsubOptions;
import berth.text.format.FieldReader;
import java.util.List;
import java.util.Locale;

/** The base for a scheduler whose options are those of {@code qsub}. */
public abstract class QsubConnector extends SshConnector {
    private final QsubOptions options;

    protected QsubConnector(QsubOptions options) {
        this.options = options;
    }

    @Override
    public List<String> readOptions(FieldReader cluster) {
        // Only Slurm has several ways to ask for these.
        if (cluster.has("requestGpus")) {
            cluster.error("requestGpus", "settings.not-for-scheduler", name());
        }
        if (cluster.word("requestMemory")
                .filter(way -> way.toLowerCase(Locale.ROOT).startsWith("per"))
                .isPresent()) {
            cluster.error("requestMemory", "settings.flag-for-scheduler", name());
        }
        return cluster.list("options", node -> options.checked(FieldReader.oneLine(node.text())));
    }

    @Override
    public boolean ownsJobOption(String option) {
        return options.owns(option);
    }

    @Override
    public void checkJobOption(String option) {
        options.checked(option);
    }
}
