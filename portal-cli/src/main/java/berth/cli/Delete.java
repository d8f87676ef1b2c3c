package berth.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(name = "delete")
final class Delete extends BulkCommand {
    @CommandLine.Parameters(paramLabel = "ID", arity = "1..*", descriptionKey = "job-ids")
    List<String> ids;

    @CommandLine.Option(names = "--files")
    boolean onlyFiles;

    @Override
    int run() throws IOException, InterruptedException {
        return onlyFiles
                ? apply("delete-files", ids, "", id -> Texts.of("done.files-deleted", id))
                : apply("delete", ids, "", id -> Texts.of("done.deleted", id));
    }
}
