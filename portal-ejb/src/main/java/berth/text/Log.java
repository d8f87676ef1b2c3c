package berth.text;

import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's log. Each entry is one line, whatever a user, a job or a directory has put into its arguments. */
public final class Log {
    private static final int LONGEST = 2000;
    private final Logger logger;

    public Log(String name) {
        logger = LoggerFactory.getLogger(name);
    }

    public Log(Class<?> owner) {
        this(owner.getName());
    }

    public void debug(String pattern, Object... arguments) {
        logger.debug(pattern, tamed(arguments));
    }

    public void info(String pattern, Object... arguments) {
        logger.info(pattern, tamed(arguments));
    }

    public void warn(String pattern, Object... arguments) {
        logger.warn(pattern, tamed(arguments));
    }

    public void error(String pattern, Object... arguments) {
        logger.error(pattern, tamed(arguments));
    }

    private static Object[] tamed(Object[] arguments) {
        return Stream.of(arguments)
                .map(each -> each instanceof Throwable ? each : line(Language.EN.speaking(each::toString)))
                .toArray();
    }

    /** Cut short if it is long, and with nothing that could start a line, drive a terminal or turn the text around. */
    public static String line(String text) {
        return (text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text)
                .replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]+", " ");
    }
}
