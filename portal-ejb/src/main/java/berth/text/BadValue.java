package berth.text;

/** One value that cannot be read. Whoever catches it knows the field and the line. */
public final class BadValue extends RuntimeException {
    private final transient Message cause;

    public BadValue(String code, Object... arguments) {
        super(code, null, false, false);
        this.cause = Message.of(code, arguments);
    }

    public Message message() {
        return cause;
    }
}
