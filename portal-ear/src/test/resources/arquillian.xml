<arquillian xmlns="http://jboss.org/schema/arquillian">
  <container qualifier="wildfly" default="true">
    <configuration>
      <property name="jbossHome">target/server</property>
      <property name="managementPort">29990</property>
      <property name="outputToConsole">false</property>
      <property name="startupTimeoutInSeconds">180</property>
      <!-- A base directory of its own, because portals copy their configuration from the provisioned one. -->
      <property name="javaVmArguments">-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dberth.test.passwordIterations=1024 -Djboss.http.port=28080 -Djboss.management.http.port=29990 -Djboss.server.base.dir=${basedir}/target/arquillian</property>
    </configuration>
  </container>
</arquillian>
