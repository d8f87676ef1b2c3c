package berth.runtime;

import berth.application.FirstAdmin;
import berth.settings.Home;
import berth.text.Log;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Starts the site with the deployment, and stops it with it. */
@Singleton
@Startup
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Lifecycle {
    @Inject
    RunningSite site;

    @Inject
    FirstAdmin admin;

    @Resource
    ManagedThreadFactory threads;

    @PostConstruct
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    void start() {
        if (Boolean.getBoolean("berth.launched")) {
            haltWithLauncher();
        }
        try {
            Home home = Home.fromEnvironment();
            home.create();
            PortalNode node = PortalNode.of(home);
            admin.ensure(home, Boolean.getBoolean("berth.newAdminPassword"), node.name(), node.isNew());
            site.start(home, node, threads);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @PreDestroy
    void stop() {
        site.stop();
    }

    /** {@code berth serve} holds the home's lock and our standard input. If it is killed, the server must not stay behind. */
    private static void haltWithLauncher() {
        Thread watch = new Thread(
                () -> {
                    try (InputStream launcher = new FileInputStream(FileDescriptor.in)) {
                        launcher.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        new Log(Lifecycle.class).warn("Lost the launcher", e);
                    }
                    Runtime.getRuntime().halt(1);
                },
                "berth-launcher-watch");
        watch.setDaemon(true);
        watch.start();
    }
}
