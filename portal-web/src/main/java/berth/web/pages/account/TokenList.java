package berth.web.pages.account;

import berth.identity.ApiToken;
import berth.web.pages.Query;
import berth.web.pages.Sorting;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.List;

/** Sorts the API tokens that {@code b:tokenList} shows. */
@Named
@RequestScoped
public class TokenList {
    private static final Sorting<ApiToken> SORTING = new Sorting<ApiToken>()
            .byText("token", ApiToken::name)
            .by("expires", token -> token.expiresAt().orElse(Instant.MAX));

    @Inject
    ExternalContext external;

    public List<ApiToken> sorted(List<ApiToken> tokens) {
        return new Query(external).sorted(tokens, SORTING);
    }
}
