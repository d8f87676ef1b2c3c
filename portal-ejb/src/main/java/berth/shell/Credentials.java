package berth.shell;

import berth.settings.Ssh;
import java.io.IOException;
import java.security.KeyPair;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;

/** An account, and the means to prove it. */
public interface Credentials {
    String account();

    /** What a message calls them. */
    String label();

    /** Asked for at each login. */
    List<KeyPair> keys() throws IOException;

    static Credentials of(Ssh.Account own) {
        return of(own.user(), "the key " + own.keyFile().getFileName(), () -> SshKeys.inFile("keyFile", own.keyFile()));
    }

    static Credentials of(String account, String label, IOSupplier<List<KeyPair>> keys) {
        return new Credentials() {
            @Override
            public String account() {
                return account;
            }

            @Override
            public String label() {
                return label;
            }

            @Override
            public List<KeyPair> keys() throws IOException {
                return keys.get();
            }
        };
    }
}
