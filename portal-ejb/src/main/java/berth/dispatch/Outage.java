package berth.dispatch;

import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a database that does not answer, which passes, from a fault in Berth. */
public final class Outage {
    /** SQL's classes for a lost connection, for too few resources and for a server that stops; and a session ended as idle. */
    private static final Pattern STATE = Pattern.compile("(08|53|57).*|25P03");

    private static final int DEEPEST = 30;

    private Outage() {}

    public static boolean ofDatabase(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST)
                .flatMap(cause -> Stream.concat(Stream.of(cause), Stream.of(cause.getSuppressed())))
                .anyMatch(cause -> (cause instanceof SQLException sql
                                && STATE.matcher(String.valueOf(sql.getSQLState()))
                                        .matches())
                        || cause.getClass().getName().equals("jakarta.resource.ResourceException"));
    }
}
