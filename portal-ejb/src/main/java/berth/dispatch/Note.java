package berth.dispatch;

import berth.text.Message;
import jakarta.persistence.Embeddable;

/** A {@link Message} in two columns. */
@Embeddable
class Note {
    private String code;
    private String arguments;

    protected Note() {}

    Note(Message message) {
        code = message.code();
        arguments = message.storedArguments();
    }

    Message message() {
        return Message.stored(code, arguments);
    }
}
