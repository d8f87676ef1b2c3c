<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="berth">
    <jta-data-source>java:/BerthDS</jta-data-source>
    <shared-cache-mode>NONE</shared-cache-mode>
    <validation-mode>NONE</validation-mode>
    <properties>
      <property name="hibernate.hbm2ddl.auto" value="validate"/>
      <property name="hibernate.jpa.compliance.query" value="false"/>
      <property name="hibernate.integration.envers.enabled" value="false"/>
      <property name="hibernate.jdbc.batch_size" value="100"/>
      <property name="hibernate.implicit_naming_strategy" value="component-path"/>
      <property name="hibernate.physical_naming_strategy" value="org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy"/>
      <!-- The entities are plain classes; rewriting them at each start only costs time. -->
      <property name="jboss.as.jpa.classtransformer" value="false"/>
    </properties>
  </persistence-unit>
</persistence>
