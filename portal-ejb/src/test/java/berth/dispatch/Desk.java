package berth.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Advice;
import berth.application.HistoryStore;
import berth.application.Jobs;
import berth.application.PauseStore;
import berth.application.Repeat;
import berth.application.Repeats;
import berth.application.Reports;
import berth.application.Site;
import berth.application.Submissions;
import berth.application.TemplateStore;
import berth.application.Upload;
import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.identity.AuditStore;
import berth.identity.UserStore;
import berth.persistence.TestDatabase;
import berth.placement.Situation;
import berth.scheduler.Lane;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.Example;
import berth.text.Node;
import berth.text.Yaml;
import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.security.Principal;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** The application's own beans without a container, for one user, in front of the clusters of some rigs. */
final class Desk {
    final String user;
    private final Map<String, Rig> rigs = new LinkedHashMap<>();
    private final Map<Class<?>, Object> beans = new HashMap<>();
    private final TestDatabase database;
    private final Rig first;

    /** @param byCluster for clusters of the example directory, the rigs that stand for them. They share one file area */
    Desk(TestDatabase database, Path home, Map<String, Rig> byCluster) {
        this.database = database;
        user = database.newUser();
        byCluster.values().forEach(rig -> rigs.put(rig.name, rig));
        first = byCluster.values().iterator().next();
        Catalogue catalogue = Example.catalogue(ldif -> {
            for (Map.Entry<String, Rig> each : byCluster.entrySet()) {
                ldif = ldif.replace("EntityName: " + each.getKey(), "EntityName: " + each.getValue().name);
            }
            return ldif;
        });
        beans.putAll(Map.of(
                Settings.class, Settings.load(new Home(home)),
                JobStore.class, first.store,
                StudyStore.class, database.studies(),
                HistoryStore.class, database.history(),
                TemplateStore.class, database.templates(),
                UserStore.class, database.users(),
                AuditStore.class, database.audit(),
                PauseStore.class, database.pauses()));
        answer(
                SessionContext.class,
                (method, arguments) -> method.equals("getCallerPrincipal") ? (Principal) () -> user : (Object) false);
        answer(Site.class, (method, arguments) -> switch (method) {
            case "files" -> first.files;
            case "uploads" -> home.resolve("uploads");
            case "catalogue" -> Optional.of(catalogue);
            case "logins" ->
                rigs.keySet().stream()
                        .collect(Collectors.toMap(
                                name -> name, name -> new Situation.Login(List.of(), Optional.empty())));
            case "scheduler" -> Optional.of(rigs.get(((Lane) arguments[0]).cluster()).scheduler);
            case "secure", "wake", "wakeStudies" -> null;
            default -> throw new UnsupportedOperationException(method);
        });
    }

    private void answer(Class<?> port, BiFunction<String, Object[], Object> answers) {
        beans.put(
                port,
                Proxy.newProxyInstance(
                        port.getClassLoader(),
                        new Class<?>[] {port},
                        (proxy, method, arguments) -> answers.apply(method.getName(), arguments)));
    }

    <T> T get(Class<T> type) {
        try {
            if (!beans.containsKey(type) && !type.isInterface()) {
                beans.put(type, type.getConstructor().newInstance());
                for (Field field : type.getDeclaredFields()) {
                    if (field.isAnnotationPresent(Inject.class) || field.isAnnotationPresent(Resource.class)) {
                        field.setAccessible(true);
                        field.set(beans.get(type), get(field.getType()));
                    }
                }
            }
            return type.cast(beans.get(type));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    String submit(Rig on, String fields) throws IOException {
        return submit(on, fields, Map.of());
    }

    String submit(Rig on, String fields, Map<String, String> files) throws IOException {
        try (Upload upload = upload(files)) {
            JobDescription job =
                    JobDescription.of(Yaml.parse("{queue: '%s', %s}".formatted(on.name, fields)), upload::table);
            return due(get(Submissions.class).submit(job, upload, Optional.empty(), Optional.empty()));
        }
    }

    String repeat(String id, Repeat how, String patch) throws IOException {
        return repeat(id, how, Yaml.parse(patch), Map.of());
    }

    String repeat(String id, Repeat how, Node patch, Map<String, String> files) throws IOException {
        try (Upload upload = upload(files)) {
            return due(get(Repeats.class).repeat(id, how, patch, upload, Optional.empty()));
        }
    }

    /** As the one click does. */
    String follow(String id, String advice) throws IOException {
        Advice offered = get(Reports.class).advice(id, advice);
        return repeat(id, offered.how(), Node.of(offered.change()), Map.of());
    }

    private Upload upload(Map<String, String> files) {
        Upload upload = get(Submissions.class).newUpload();
        files.forEach((name, text) -> upload.add(name, new ByteArrayInputStream(text.getBytes(UTF_8))));
        return upload;
    }

    /** Jobs are accepted by the real clock, which the rigs' clocks must not be behind. */
    private String due(Job job) {
        rigs.values().stream()
                .map(rig -> rig.clock)
                .filter(clock -> clock.instant().isBefore(job.acceptedAt().plusMillis(1)))
                .forEach(clock -> clock.pass(Duration.ofMillis(
                        Duration.between(clock.instant(), job.acceptedAt()).toMillis() + 2)));
        return job.id();
    }

    /** Takes each step once. What follows the studies is made anew, as after a restart. */
    void turn() {
        Runnable studies =
                () -> new Studies(first.store, database.studies(), first.files, first.clock, lane -> {}).step();
        studies.run();
        for (Rig rig : rigs.values()) {
            rig.clock.pass(Duration.ofSeconds(2));
            rig.crew.submit();
            rig.crew.upload();
            rig.trackAndFetch();
            rig.crew.measure();
        }
        studies.run();
    }

    Job job(String id) {
        return first.job(id);
    }

    List<Job> runs(String id) {
        return get(Jobs.class).runs(id);
    }

    String file(String id, String path) throws IOException {
        return get(Jobs.class).file(id, path).tail(1 << 16);
    }

    List<String> history() {
        return get(Jobs.class).list(Jobs.Filter.of(name -> ""), Optional.empty(), Optional.empty(), 100).jobs().stream()
                .map(Job::id)
                .toList();
    }
}
