package berth.web.api;

import static org.assertj.core.api.Assertions.assertThat;

import berth.text.format.Json;
import berth.wire.ApiJson;
import berth.wire.MergedJson;
import berth.wire.ProblemJson;
import berth.wire.clusters.ClustersJson;
import berth.wire.clusters.EntriesJson;
import berth.wire.clusters.EnvironmentsJson;
import berth.wire.clusters.OtherJobsJson;
import berth.wire.clusters.WrittenJson;
import berth.wire.jobs.BatchJson;
import berth.wire.jobs.BulkResultJson;
import berth.wire.jobs.FilesJson;
import berth.wire.jobs.JobDetailsJson;
import berth.wire.jobs.JobJson;
import berth.wire.jobs.JobPageJson;
import berth.wire.jobs.ReportJson;
import berth.wire.jobs.ResultsJson;
import berth.wire.jobs.SeriesJson;
import berth.wire.jobs.SessionJson;
import berth.wire.jobs.UnfetchedFilesJson;
import berth.wire.jobs.UploadJson;
import berth.wire.jobs.UploadOffsetJson;
import berth.wire.jobs.UploadedFileJson;
import berth.wire.jobs.UsageJson;
import berth.wire.plans.DescriptionJson;
import berth.wire.plans.ImportedJson;
import berth.wire.plans.PlanJson;
import berth.wire.plans.QueuesJson;
import berth.wire.plans.TemplateJson;
import berth.wire.plans.TemplatesJson;
import berth.wire.users.AccountJson;
import berth.wire.users.AuditPageJson;
import berth.wire.users.ConnectionJson;
import berth.wire.users.OwnSettingsJson;
import berth.wire.users.PasswordJson;
import berth.wire.users.PreferencesJson;
import berth.wire.users.ProjectJson;
import berth.wire.users.ProjectsJson;
import berth.wire.users.SiteJson;
import berth.wire.users.SiteUsageJson;
import berth.wire.users.TokensJson;
import berth.wire.users.TransferKeyJson;
import berth.wire.users.UserDetailsJson;
import berth.wire.users.UserJson;
import berth.wire.users.UsersJson;
import jakarta.json.JsonObject;
import jakarta.json.bind.annotation.JsonbNillable;
import jakarta.json.bind.annotation.JsonbProperty;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the records in {@code berth.wire}, as JSON-B writes and reads them, to the schemas in {@code openapi.yaml}. */
class OpenApiRecordsTest {
    private static final JsonObject API = new DocumentRoutes().openApi();
    private static final String SCHEMAS = "#/components/schemas/";

    /** For the schema of each answer, the forms that it takes. A form is one record, or the parts of a MergedJson. */
    private static final Map<String, List<List<Class<?>>>> ANSWERS = Map.ofEntries(
            answer("Account", AccountJson.class),
            answer("AuditEvents", AuditPageJson.class),
            answer("Batch", BatchJson.class),
            answer("BulkResult", BulkResultJson.class),
            answer("Clusters", ClustersJson.class),
            answer("Connection", ConnectionJson.class),
            answer("Entries", EntriesJson.class),
            answer("Environments", EnvironmentsJson.class),
            answer("OtherJobs", OtherJobsJson.class),
            answer("Session", SessionJson.class),
            answer("Site", SiteJson.class),
            answer("SiteUsage", SiteUsageJson.class),
            answer("Written", WrittenJson.class),
            answer("Described", DescriptionJson.class),
            Map.entry("Files", List.of(List.of(FilesJson.class), List.of(UnfetchedFilesJson.class))),
            answer("Imported", ImportedJson.class),
            answer("Job", JobJson.class, JobDetailsJson.class),
            answer("Jobs", JobPageJson.class),
            answer("Password", PasswordJson.class),
            answer("Plan", PlanJson.class),
            answer("Preferences", PreferencesJson.class),
            Map.entry("Problem", List.of(List.of(ProblemJson.class), List.of(ProblemJson.class, PlanJson.class))),
            answer("Queues", QueuesJson.class),
            Map.entry("Received", List.of(List.of(UploadOffsetJson.class), List.of(UploadedFileJson.class))),
            answer("Report", ReportJson.class),
            answer("Results", ResultsJson.class),
            answer("Project", ProjectJson.class),
            answer("Projects", ProjectsJson.class),
            answer("Series", SeriesJson.class),
            answer("Template", TemplateJson.class),
            answer("Templates", TemplatesJson.class),
            answer("Tokens", TokensJson.class),
            answer("TransferKey", TransferKeyJson.class),
            answer("Upload", UploadJson.class),
            answer("Usage", UsageJson.class),
            Map.entry(
                    "User",
                    List.of(
                            List.of(UserJson.class, UserDetailsJson.class, OwnSettingsJson.class),
                            List.of(UserJson.class, UserDetailsJson.class, PasswordJson.class))),
            answer("Users", UsersJson.class));

    private static final Map<Class<?>, String> JSON_TYPES = Map.of(
            String.class,
            "string",
            Instant.class,
            "string",
            boolean.class,
            "boolean",
            int.class,
            "integer",
            Integer.class,
            "integer",
            long.class,
            "integer",
            Long.class,
            "integer",
            BigDecimal.class,
            "number",
            JsonObject.class,
            "object");

    private final Set<Class<?>> checkedRecords = new HashSet<>();
    private final Map<JsonObject, Set<String>> membersBySchema = new HashMap<>();

    private static Map.Entry<String, List<List<Class<?>>>> answer(String schema, Class<?>... parts) {
        return Map.entry(schema, List.of(List.of(parts)));
    }

    @Test
    void everyAnswerInTheDocumentHasRecords() {
        Set<String> answered = new TreeSet<>(Set.of("Problem"));
        Pattern.compile(
                        "\"20\\d\":\\{\"description\":\"\\w+\",\"content\":\\{\"application/json\":\\{\"schema\":\\{\"\\$ref\":\""
                                + SCHEMAS + "(\\w+)")
                .matcher(API.get("paths").toString())
                .results()
                .forEach(found -> answered.add(found.group(1)));

        assertThat(ANSWERS.keySet()).containsExactlyInAnyOrderElementsOf(answered);
    }

    @Test
    void recordsAndSchemasHaveTheSameMembersTypesAndNulls() throws Exception {
        ANSWERS.forEach((name, forms) ->
                forms.forEach(parts -> checkForm(resolve(Json.object("$ref", SCHEMAS + name)), parts)));

        assertThat(checkedRecords).containsExactlyInAnyOrderElementsOf(allRecords());
        assertThat(membersBySchema)
                .hasSizeGreaterThan(ANSWERS.size())
                .allSatisfy((schema, members) -> assertThat(members)
                        .containsExactlyInAnyOrderElementsOf(
                                schema.getJsonObject("properties").keySet()));
    }

    @ParameterizedTest
    @MethodSource("allRecords")
    void recordIsWrittenInOrderAndReadBackPastUnknownMembers(Class<? extends Record> type) {
        for (boolean filled : List.of(true, false)) {
            Record sample = (Record) sample(type, filled);
            JsonObject written = Json.parse(ApiJson.write(sample)).asJsonObject();
            JsonObject newer = Json.merged(
                    Json.object("unknown", Map.of("list", List.of(1, Map.of("id", 2))), "other", 3), written);

            assertThat(written.keySet())
                    .containsExactlyElementsOf(Stream.of(type.getRecordComponents())
                            .filter(component -> filled || !isOmittedIfEmpty(component))
                            .map(OpenApiRecordsTest::memberName)
                            .toList());
            Record read = ApiJson.read(newer.toString(), type);
            assertThat(read).isEqualTo(sample);
            assertThat(ApiJson.write(read)).isEqualTo(written.toString());
        }
    }

    @Test
    void mergedRecordsAreOneObject() {
        assertThat(ApiJson.write(MergedJson.of(new UploadJson("{a}"), new UploadedFileJson(3, Optional.empty()))))
                .isEqualTo("{\"id\":\"{a}\",\"received\":3,\"sha256\":null}");
    }

    @Test
    void numbersAndTimesAreWrittenAsTheReleaseWroteThem() {
        List<Object> numbers =
                Stream.of(2.0, 0.25, 1e20, 1e-7).<Object>map(ApiJson::decimal).toList();
        Instant time = Instant.parse("2026-01-31T10:00:00.000123Z");

        assertThat(ApiJson.write(new SeriesJson(List.of(numbers, List.of("nan")), Optional.empty(), List.of(), true)))
                .startsWith("{\"points\":[[2,0.25,1.0E+20,1.0E-7],[\"nan\"]],");
        assertThat(ApiJson.write(new TokensJson.Token("i", "n", time, Optional.of(Instant.EPOCH))))
                .endsWith("\"createdAt\":\"2026-01-31T10:00:00.000123Z\",\"expiresAt\":\"1970-01-01T00:00:00Z\"}");
    }

    private void checkForm(JsonObject schema, List<Class<?>> parts) {
        checkedRecords.addAll(parts);
        JsonObject properties = schema.getJsonObject("properties");
        List<RecordComponent> components = parts.stream()
                .flatMap(part -> Stream.of(part.getRecordComponents()))
                .toList();
        List<String> members =
                components.stream().map(OpenApiRecordsTest::memberName).toList();
        assertThat(members)
                .as("the members of %s", parts)
                .doesNotHaveDuplicates()
                .isSubsetOf(properties.keySet());
        assertThat(Json.strings(schema, "required"))
                .as("the members that %s must have", parts)
                .isSubsetOf(members);
        membersBySchema.computeIfAbsent(schema, any -> new HashSet<>()).addAll(members);
        for (RecordComponent component : components) {
            String where = component.getDeclaringRecord().getName() + "." + component.getName();
            JsonObject property = properties.getJsonObject(memberName(component));
            boolean optional = component.getType() == Optional.class;
            boolean nullable = property.containsKey("oneOf")
                    || Json.strings(property, "type").contains("null");
            assertThat(optional && !isOmittedIfEmpty(component))
                    .as("whether %s may be null", where)
                    .isEqualTo(nullable);
            checkType(
                    where,
                    optional ? lastTypeArgument(component.getGenericType()) : component.getGenericType(),
                    resolve(property));
        }
    }

    private void checkType(String where, Type type, JsonObject schema) {
        Class<?> raw = rawType(type);
        List<String> allowed = Json.string(schema, "type").map(List::of).orElse(Json.strings(schema, "type"));
        if (raw.isRecord()) {
            checkForm(schema, List.of(raw));
        } else if (raw == List.class) {
            assertThat(allowed).as(where).contains("array");
            checkType(where, lastTypeArgument(type), resolve(schema.getJsonObject("items")));
        } else if (raw == LinkedHashMap.class) {
            checkType(where, lastTypeArgument(type), schema.getJsonObject("additionalProperties"));
        } else if (raw == Object.class) {
            assertThat(allowed).as(where).containsExactly("number", "string");
        } else {
            assertThat(allowed).as(where).contains(JSON_TYPES.get(raw));
            assertThat(raw == Instant.class)
                    .as("whether %s is a time", where)
                    .isEqualTo(schema.getString("format", "").equals("date-time"));
        }
    }

    /** Follows a reference, also one that stands beside null in {@code oneOf}. */
    private static JsonObject resolve(JsonObject schema) {
        JsonObject first =
                schema.containsKey("oneOf") ? Json.objects(schema, "oneOf").get(0) : schema;
        return Json.string(first, "$ref")
                .map(pointer -> API.getValue(pointer.substring(1)).asJsonObject())
                .orElse(first);
    }

    /** Makes a value of any type that the records use. Each Optional is present if {@code filled}, and else empty. */
    private static Object sample(Type type, boolean filled) {
        Class<?> raw = rawType(type);
        if (raw == Optional.class) {
            return Optional.of(sample(lastTypeArgument(type), filled)).filter(any -> filled);
        } else if (raw == List.class) {
            return List.of(sample(lastTypeArgument(type), filled));
        } else if (raw == LinkedHashMap.class) {
            Map<String, Object> unsorted = new LinkedHashMap<>();
            Stream.of("z", "a", "m").forEach(key -> unsorted.put(key, sample(lastTypeArgument(type), filled)));
            return unsorted;
        } else if (raw.isRecord()) {
            Object[] values = Stream.of(raw.getRecordComponents())
                    .map(component -> sample(component.getGenericType(), filled))
                    .toArray();
            try {
                return raw.getDeclaredConstructors()[0].newInstance(values);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return Map.<Class<?>, Object>of(
                        String.class,
                        "\"Я\"\n",
                        Instant.class,
                        Instant.ofEpochMilli(1),
                        boolean.class,
                        true,
                        int.class,
                        1,
                        Integer.class,
                        2,
                        long.class,
                        1L << 60,
                        Long.class,
                        4L,
                        BigDecimal.class,
                        new BigDecimal("0.125"),
                        JsonObject.class,
                        Json.object("z", Optional.empty(), "a", List.of("1")),
                        Object.class,
                        "nan")
                .get(raw);
    }

    /** Finds every record that has members of its own, by the source files of {@code berth.wire}. */
    static List<Class<?>> allRecords() throws IOException, ClassNotFoundException {
        Path sources = Path.of("../portal-ejb/src/main/java");
        List<Class<?>> types = new ArrayList<>();
        try (Stream<Path> files = Files.walk(sources.resolve("berth/wire"))) {
            for (Path file : files.filter(each -> each.getFileName().toString().matches("\\w+\\.java"))
                    .toList()) {
                Class<?> type = Class.forName(
                        sources.relativize(file).toString().replace(".java", "").replace('/', '.'));
                types.add(type);
                types.addAll(List.of(type.getDeclaredClasses()));
            }
        }
        return types.stream()
                .filter(type -> type.isRecord() && type != MergedJson.class)
                .toList();
    }

    private static String memberName(RecordComponent component) {
        JsonbProperty renamed = component.getAccessor().getAnnotation(JsonbProperty.class);
        return renamed == null ? component.getName() : renamed.value();
    }

    private static boolean isOmittedIfEmpty(RecordComponent component) {
        JsonbNillable nillable = component.getAccessor().getAnnotation(JsonbNillable.class);
        return nillable != null && !nillable.value();
    }

    private static Class<?> rawType(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private static Type lastTypeArgument(Type type) {
        Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
        return arguments[arguments.length - 1];
    }
}
