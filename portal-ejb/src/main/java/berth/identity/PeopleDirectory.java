package berth.identity;

import java.io.IOException;
import java.util.Optional;

/** The site's list of people. An {@link IOException} means that it did not answer. */
public interface PeopleDirectory {
    /** Empty if the name or the password is wrong. */
    Optional<Vouched> signIn(String name, String password) throws IOException;

    Optional<Vouched> find(String name) throws IOException;
}
