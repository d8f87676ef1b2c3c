package berth.web.pages;

import berth.application.CoreHours;
import berth.application.History;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;

@Named
@RequestScoped
public class UsagePage {
    @Inject
    History history;

    @Inject
    Formats show;

    private CoreHours hours;

    @PostConstruct
    void load() {
        hours = history.coreHours(show.getViewer().zone());
    }

    public CoreHours getHours() {
        return hours;
    }

    /** Of the busiest month, which the others' bars are measured against. */
    public double getMost() {
        return hours.months().stream().mapToDouble(hours::total).max().orElse(0);
    }
}
