package berth.support;

/** A small directory in each of the schemas before GLUE 2.0. */
public final class OlderSchemas {
    public static final String GLUE_1 = """
            dn: GlueSubClusterUniqueID=big nodes,GlueClusterUniqueID=Farm,Mds-Vo-name=resource,o=grid
            objectClass: GlueSubCluster
            GlueChunkKey: glueclusteruniqueid=FARM
            GlueHostArchitectureSMPSize: 2
            GlueSubClusterLogicalCPUs: 80
            GlueSubClusterPhysicalCPUs: 20
            GlueHostMainMemoryRAMSize: 16000
            GlueHostArchitecturePlatformType: AMD64
            GlueHostApplicationSoftwareRunTimeEnvironment: OPENMPI-1.0.2-ICC
            GlueHostApplicationSoftwareRunTimeEnvironment: MPI-Infiniband

            dn: GlueCEUniqueID=ce.example.org:8443/cream-pbs-very-long,Mds-Vo-name=resource,o=grid
            objectClass: GlueCE
            GlueCEPolicyMaxWallClockTime: 0

            dn: GlueCEUniqueID=ce.example.org:8443/cream-pbs-very-long,Mds-Vo-name=resource,o=grid
            objectClass: GlueCE
            GlueForeignKey: GlueClusterUniqueID=farm
            GlueCEStateStatus: Production
            GlueCEPolicyMaxWallClockTime: 60
            GlueCEPolicyMaxObtainableWallClockTime: 2880
            GlueCEPolicyMaxSlotsPerJob: 444444
            GlueCEStateFreeJobSlots: 7
            GlueCEStateEstimatedResponseTime: 2146660842

            dn: GlueVOViewLocalID=chem,GlueCEUniqueID=ce.example.org:8443/cream-pbs-very-long,Mds-Vo-name=resource,o=grid
            GlueCEStateFreeJobSlots: 3
            """;
    public static final String NORDUGRID = """
            dn: nordugrid-cluster-name=CE.example.org,Mds-Vo-name=local,o=grid
            objectClass: nordugrid-cluster
            nordugrid-cluster-cpudistribution: 2cpu:7, 16cpu:3
            nordugrid-cluster-nodememory: 1000
            nordugrid-cluster-totalcpus: 62
            nordugrid-cluster-usedcpus: 12
            nordugrid-cluster-sessiondir-free: 2048
            nordugrid-cluster-runtimeenvironment: ENV/MPI/MPICH-4.0.2

            dn: nordugrid-queue-name=very-long, nordugrid-cluster-name=ce.example.org, Mds-Vo-name=local, o=grid
            objectClass: nordugrid-queue
            nordugrid-queue-status: inactive, grid-manager is down
            nordugrid-queue-nodememory: 4000
            nordugrid-queue-maxwalltime: 90
            nordugrid-queue-maxcputime: 5
            Mds-validto: 20070925162548Z
            """;

    private OlderSchemas() {}
}
