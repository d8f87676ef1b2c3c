package berth.connector;

import berth.batch.qsub.QsubOptions;
import berth.text.format.FieldReader;
import java.util.List;

/** The base for a scheduler whose options are those of {@code qsub}. */
public abstract class QsubConnector extends SshConnector {
    private final QsubOptions options;

    protected QsubConnector(QsubOptions options) {
        this.options = options;
    }

    @Override
    public List<String> readOptions(FieldReader cluster) {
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
