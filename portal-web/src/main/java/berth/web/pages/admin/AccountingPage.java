package berth.web.pages.admin;

import berth.application.jobs.SiteUsage;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.web.pages.Formats;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import berth.web.pages.Sorting;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.function.Predicate;

/** Shows the core-hours of one month by user, cluster and account. */
@Named
@RequestScoped
public class AccountingPage {
    private static final int PAGE_SIZE = 200;
    private static final Sorting<SiteUsage.Row> SORTING = new Sorting<SiteUsage.Row>()
            .byText("user", SiteUsage.Row::user)
            .byText("cluster", SiteUsage.Row::cluster)
            .byText("account", SiteUsage.Row::account)
            .by("jobs", SiteUsage.Row::jobs)
            .by("hours", SiteUsage.Row::coreHours);

    @Inject
    SiteUsage siteUsage;

    @Inject
    Formats show;

    @Inject
    ExternalContext external;

    private SiteUsage.Month month;
    private Slice<SiteUsage.Row> rows;
    private String problem = "";

    @PostConstruct
    void load() {
        Query query = new Query(external);
        try {
            month = siteUsage.of(query.text("month"), show.getViewer().zone());
        } catch (InvalidInput e) {
            problem = Causes.of(e);
            month = siteUsage.of("", show.getViewer().zone());
        }
        Predicate<String> wanted = query.search();
        month = new SiteUsage.Month(
                month.month(),
                month.zone(),
                month.rows().stream()
                        .filter(row -> wanted.test(row.user() + " " + row.cluster() + " " + row.account()))
                        .toList());
        rows = query.slice(query.sorted(month.rows(), SORTING), PAGE_SIZE);
    }

    public SiteUsage.Month getMonth() {
        return month;
    }

    public Slice<SiteUsage.Row> getRows() {
        return rows;
    }

    public String getProblem() {
        return problem;
    }
}
