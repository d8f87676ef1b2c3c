package berth.arc;

import berth.description.WorkPath;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A job's working directory as a compute element lists it: one request for each directory, when it is first needed. */
final class Tree {
    /** @param path within the working directory, which is itself a dot */
    record Found(String path, boolean isDirectory, long size) {}

    private static final Found ROOT = new Found(".", true, 0);

    private final Session session;
    private final String root;
    private final Map<String, List<Found>> listed = new HashMap<>();

    Tree(Session session, String root) {
        this.session = session;
        this.root = root;
    }

    Session session() {
        return session;
    }

    /** Its name in the session. */
    String locate(String path) {
        return path.equals(".") ? root : root + "/" + path;
    }

    Session.Source source(Found file) {
        return session.source(locate(file.path()));
    }

    private List<Found> children(Found directory) throws IOException {
        String path = directory.path();
        List<Found> known = directory.isDirectory() ? listed.get(path) : List.of();
        if (known == null) {
            known = session.list(locate(path)).stream()
                    .map(item -> new Found(
                            path.equals(".") ? item.name() : path + "/" + item.name(), item.isDirectory(), item.size()))
                    .filter(found -> !WorkPath.LOGS.contains(found.path()))
                    .toList();
            listed.put(path, known);
        }
        return known;
    }

    /** From the top down, since the compute element would follow a link on the way. */
    Optional<Found> find(String path) throws IOException {
        Optional<Found> found = Optional.of(ROOT);
        for (String part : path.split("/", -1)) {
            if (found.isPresent() && !part.isEmpty() && !part.equals(".")) {
                found = children(found.get()).stream()
                        .filter(child -> WorkPath.baseName(child.path()).equals(part))
                        .findFirst();
            }
        }
        return found;
    }

    /** What a pattern matches, as in bash with {@code globstar}. */
    List<Found> matching(String pattern) throws IOException {
        Set<Found> found = Set.of(ROOT);
        for (String part : pattern.split("/", -1)) {
            Set<Found> next = new LinkedHashSet<>();
            Predicate<String> fits = Glob.of(part);
            for (Found parent : found) {
                if (part.equals("**")) {
                    addVisibleDirectories(parent, next);
                } else {
                    children(parent).stream()
                            .filter(child -> fits.test(WorkPath.baseName(child.path())))
                            .forEach(next::add);
                }
            }
            found = next;
        }
        return List.copyOf(found);
    }

    private void addVisibleDirectories(Found from, Set<Found> all) throws IOException {
        if (from.isDirectory() && all.add(from)) {
            for (Found child : children(from)) {
                if (!WorkPath.baseName(child.path()).startsWith(".")) {
                    addVisibleDirectories(child, all);
                }
            }
        }
    }

    /** The file itself, or up to {@code most} of those in the directory, the nearest first. */
    List<Found> files(Found top, int most, int mostDirectories) throws IOException {
        List<Found> files = new ArrayList<>();
        Deque<Found> open = new ArrayDeque<>(List.of(top));
        int directories = 0;
        while (!open.isEmpty() && files.size() < most) {
            Found next = open.remove();
            if (!next.isDirectory()) {
                files.add(next);
            } else if (directories++ < mostDirectories) {
                open.addAll(children(next));
            }
        }
        return files;
    }

    /** The name that {@code file} gets when {@code top}, which is it or lies above it, becomes {@code target}. */
    static String moved(Found file, Found top, String target) {
        String rest = top.path().equals(".")
                ? "/" + file.path()
                : file.path().substring(top.path().length());
        return target.equals(".") && !rest.isEmpty() ? rest.substring(1) : target + rest;
    }
}
