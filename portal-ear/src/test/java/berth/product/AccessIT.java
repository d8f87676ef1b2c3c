package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.product.container.JobAccessTests;
import berth.product.container.MoveTests;
import berth.product.container.RoleTests;
import berth.product.container.TransactionTests;
import berth.product.container.ejbjar.EntryProbe;
import berth.product.container.ejbjar.FakeConnector;
import berth.settings.cluster.SchedulerKind;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.hamcrest.Matcher;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/**
 * Tests the EJBs inside the real EAR, in front of two fake clusters. Arquillian deploys once for each class, so each group of
 * tests is an interface that this class implements.
 */
@ArquillianTest
class AccessIT implements RoleTests, JobAccessTests, TransactionTests, MoveTests {
    private static final Path BASE = Path.of("target/arquillian");
    private static final String SETTINGS = """
            local: true
            sources: [{name: example, file: example.ldif}]
            clusters:
              - {name: alpha, scheduler: fake, login: shared, source: example, service: "urn:example:alpha"}
              - {name: beta, scheduler: fake, login: shared, source: example, service: "urn:example:beta"}
            """;
    private static final String INTERCEPTOR = """
            <interceptors><interceptor><interceptor-class>%1$s</interceptor-class></interceptor></interceptors>
            <assembly-descriptor>
              <interceptor-binding><ejb-name>*</ejb-name><interceptor-class>%1$s</interceptor-class></interceptor-binding>
            """.formatted(EntryProbe.class.getName());

    @Deployment
    static EnterpriseArchive product() throws IOException, URISyntaxException {
        makeNewHome();
        EnterpriseArchive ear = ShrinkWrap.createFromZipFile(EnterpriseArchive.class, new File("target/berth.ear"));
        JavaArchive ejbs = ear.getAsType(JavaArchive.class, "portal-ejb.jar").addPackage(EntryProbe.class.getPackage());
        edit(ejbs, "META-INF/ejb-jar.xml", text -> text.replace("<assembly-descriptor>", INTERCEPTOR));
        edit(ejbs, "META-INF/services/" + SchedulerKind.class.getName(), text -> text + FakeConnector.class.getName());
        // The real web module is replaced, because its login would keep the test runner out.
        ear.delete("portal-web.war");
        return ear.addAsModule(ShrinkWrap.create(WebArchive.class, "portal-web.war")
                .addClass(AccessIT.class)
                .addPackage(RoleTests.class.getPackage())
                .addAsResource("roles.txt")
                .addAsLibraries(jarOf(Assertions.class), jarOf(Awaitility.class), jarOf(Matcher.class)));
    }

    /** WildFly opens the database only when the EAR is deployed, so that of an earlier run can still be deleted. */
    private static void makeNewHome() throws IOException {
        for (String name : List.of("home", "berth.db", "berth.db-wal", "berth.db-shm")) {
            FileUtils.deleteQuietly(BASE.resolve(name).toFile());
        }
        Path home = Files.createDirectories(BASE.resolve("home"));
        Files.copy(Path.of("../ldap-schema/src/main/resources/glue/example.ldif"), home.resolve("example.ldif"));
        Files.writeString(home.resolve("berth.yaml"), SETTINGS);
    }

    private static void edit(JavaArchive jar, String path, Function<String, String> change) throws IOException {
        try (InputStream old = jar.delete(path).getAsset().openStream()) {
            jar.add(new StringAsset(change.apply(IOUtils.toString(old, UTF_8))), path);
        }
    }

    private static File jarOf(Class<?> type) throws URISyntaxException {
        return new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
