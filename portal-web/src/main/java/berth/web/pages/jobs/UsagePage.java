package berth.web.pages.jobs;

import berth.application.jobs.CoreHours;
import berth.application.jobs.History;
import berth.web.pages.Formats;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import berth.web.pages.Sorting;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.YearMonth;

/** Shows the user's core hours by month and cluster. */
@Named
@RequestScoped
public class UsagePage {
    private static final int PAGE_SIZE = 24;

    @Inject
    History history;

    @Inject
    Formats show;

    @Inject
    ExternalContext external;

    private CoreHours hours;
    private Slice<YearMonth> months;

    @PostConstruct
    void load() {
        hours = history.coreHours(show.getViewer().zone());
        Sorting<YearMonth> sorting =
                new Sorting<YearMonth>().by("month", month -> month).by("total", hours::total);
        hours.clusters().forEach(cluster -> sorting.by("on-" + cluster, month -> hours.of(month, cluster)));
        Query query = new Query(external);
        months = query.slice(query.sorted(hours.months(), sorting), PAGE_SIZE);
    }

    public Slice<YearMonth> getMonths() {
        return months;
    }

    public CoreHours getHours() {
        return hours;
    }

    /** Returns the core hours of the busiest month, which is the full length of the bars. */
    public double getMaxHours() {
        return hours.months().stream().mapToDouble(hours::total).max().orElse(0);
    }
}
