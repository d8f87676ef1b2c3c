package berth.web.security;

import berth.settings.Settings;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;

/** Where users come by HTTPS, the session's cookie goes by nothing else, and no other host of the site can set it. */
@WebListener
public class SecureCookie implements ServletContextListener {
    @Inject
    Settings settings;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        if (settings.web().isSecure()) {
            event.getServletContext().getSessionCookieConfig().setSecure(true);
            event.getServletContext().getSessionCookieConfig().setName("__Host-berth");
        }
    }
}
