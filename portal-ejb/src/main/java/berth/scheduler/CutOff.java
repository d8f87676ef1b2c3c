package berth.scheduler;

import berth.text.Causes;
import berth.text.Message;
import java.io.IOException;

/** What a job waits for when Berth cannot get through to its cluster. */
public final class CutOff {
    private static final String UNREACHABLE = "waiting.unreachable";
    public static final String CREDENTIAL = "waiting.credential";

    private CutOff() {}

    public static Message by(IOException failure) {
        return Message.of(failure instanceof NoLogin ? CREDENTIAL : UNREACHABLE, Causes.of(failure));
    }

    public static Message by(String outage) {
        return Message.of(UNREACHABLE, outage);
    }

    public static boolean is(Message waitingFor) {
        return waitingFor.code().equals(UNREACHABLE) || waitingFor.code().equals(CREDENTIAL);
    }
}
