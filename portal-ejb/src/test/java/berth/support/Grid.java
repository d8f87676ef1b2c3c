package berth.support;

import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A made-up grid in GLUE 2.0, the same each time. Each cluster has 10 queues, 3 node types and 20 softenvs out of 200. */
public final class Grid {
    private static final int QUEUES = 10;

    private final StringBuilder ldif = new StringBuilder(OpenLdap.EMPTY);
    private final Random random = new Random(1);

    private Grid() {}

    public static String ldif(int queues) {
        Grid grid = new Grid();
        IntStream.range(0, queues / QUEUES).forEach(number -> grid.cluster("site" + number));
        return grid.ldif.toString();
    }

    private void cluster(String name) {
        String id = "urn:grid:" + name;
        add("""
                dn: GLUE2ServiceID=%1$s,o=glue
                objectClass: GLUE2ComputingService
                GLUE2ServiceID: %1$s
                GLUE2EntityName: %2$s
                GLUE2ServiceType: slurm
                GLUE2ServiceQualityLevel: production
                GLUE2ServiceAdminDomainForeignKey: %2$s

                dn: GLUE2ManagerID=%1$s:slurm,GLUE2ServiceID=%1$s,o=glue
                objectClass: GLUE2ComputingManager
                GLUE2ManagerID: %1$s:slurm
                GLUE2ManagerProductName: slurm
                GLUE2ManagerServiceForeignKey: %1$s
                GLUE2ComputingManagerWorkingAreaFree: %3$d
                """, id, name, random.nextInt(50_000));
        for (int type = 0; type < 3; type++) {
            int cores = 16 << random.nextInt(4);
            add(
                    """
                    dn: GLUE2ResourceID=%1$s:n%2$d,GLUE2ServiceID=%1$s,o=glue
                    objectClass: GLUE2ExecutionEnvironment
                    GLUE2ResourceID: %1$s:n%2$d
                    GLUE2EntityName: n%2$d
                    GLUE2EntityOtherInfo: berth.constraint=n%2$d
                    GLUE2ResourceManagerForeignKey: %1$s:slurm
                    GLUE2ExecutionEnvironmentPlatform: %3$s
                    GLUE2ExecutionEnvironmentTotalInstances: %4$d
                    GLUE2ExecutionEnvironmentLogicalCPUs: %5$d
                    GLUE2ExecutionEnvironmentMainMemorySize: %6$d
                    GLUE2ExecutionEnvironmentNetworkInfo: %7$s
                    GLUE2ExecutionEnvironmentOSFamily: linux
                    GLUE2ExecutionEnvironmentConnectivityIn: FALSE
                    GLUE2ExecutionEnvironmentConnectivityOut: TRUE
                    """,
                    id,
                    type,
                    random.nextInt(8) == 0 ? "aarch64" : "amd64",
                    16 + random.nextInt(200),
                    cores,
                    cores * (2000 << random.nextInt(3)),
                    random.nextBoolean() ? "infiniband" : "gigabitethernet");
        }
        Stream.concat(
                        Stream.of(random.nextInt(4) == 0 ? "mpich" : "openmpi"),
                        random.ints(0, 200).distinct().limit(19).mapToObj(number -> "program" + number))
                .toList()
                .forEach(software -> add("""
                        dn: GLUE2ApplicationEnvironmentID=%1$s:%2$s,GLUE2ServiceID=%1$s,o=glue
                        objectClass: GLUE2ApplicationEnvironment
                        GLUE2ApplicationEnvironmentID: %1$s:%2$s
                        GLUE2ApplicationEnvironmentAppName: %2$s
                        GLUE2ApplicationEnvironmentAppVersion: 4.%3$d
                        GLUE2ApplicationEnvironmentDescription: The package %2$s
                        GLUE2ApplicationEnvironmentComputingManagerForeignKey: %1$s:slurm
                        """, id, software, random.nextInt(3)));
        for (int queue = 0; queue < QUEUES; queue++) {
            add(
                    """
                    dn: GLUE2ShareID=%1$s:q%2$d,GLUE2ServiceID=%1$s,o=glue
                    objectClass: GLUE2ComputingShare
                    GLUE2ShareID: %1$s:q%2$d
                    GLUE2ShareServiceForeignKey: %1$s
                    GLUE2ShareResourceForeignKey: %1$s:n%3$d
                    GLUE2ComputingShareMappingQueue: q%2$d
                    GLUE2ComputingShareServingState: %4$s
                    GLUE2ComputingShareMaxWallTime: %5$d
                    GLUE2ComputingShareFreeSlots: %6$d
                    GLUE2ComputingShareEstimatedAverageWaitingTime: %7$d
                    """,
                    id,
                    queue,
                    queue % 3,
                    random.nextInt(20) == 0 ? "draining" : "production",
                    3600 << random.nextInt(8),
                    random.nextInt(256),
                    random.nextInt(7200));
            if (queue == 0) {
                ldif.append("GLUE2ShareResourceForeignKey: ").append(id).append(":n1\n");
            }
        }
    }

    private void add(String entry, Object... values) {
        ldif.append('\n').append(String.format(Locale.ROOT, entry, values));
    }
}
