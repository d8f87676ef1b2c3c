package berth.cli;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(name = "usage")
final class ShowUsage extends Subcommand {
    @CommandLine.Option(names = "--csv")
    boolean csv;

    @Override
    int run() throws IOException, InterruptedException {
        exclude("--csv", "--json");
        Api api = new Api();
        String zone = UserClock.of(api).query();
        if (csv) {
            printFile(api.text("/usage.csv?" + zone));
        } else {
            print(api.get("/usage?" + zone), ShowUsage::table);
        }
        return 0;
    }

    private static String table(JsonObject usage) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("hours.columns")));
        Json.objects(usage, "usage")
                .forEach(row -> rows.add(List.of(
                        row.getString("month"),
                        row.getString("cluster"),
                        row.getJsonNumber("coreHours").bigDecimalValue().toPlainString())));
        return rows.size() == 1 ? Texts.of("hours.none") : Columns.of(rows);
    }
}
