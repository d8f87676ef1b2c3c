package berth.runtime;

import berth.settings.Home;
import berth.settings.Settings;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;

/** Reads the settings once, for all who inject them. */
@Dependent
public class SettingsSource {
    @Produces
    @jakarta.inject.Singleton
    Settings settings() {
        return Settings.load(Home.fromEnvironment());
    }
}
