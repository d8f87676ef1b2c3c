package berth.product;

import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RunAs;
import jakarta.ejb.Stateless;
import java.util.function.Supplier;

/** Calls the EJBs with the role of an ordinary user. */
@Stateless
@PermitAll
@RunAs("user")
public class AsUser {
    public <T> T call(Supplier<T> action) {
        return action.get();
    }
}
