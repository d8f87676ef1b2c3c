<ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
  <assembly-descriptor>
    <!-- Declared here, so that the class itself needs no container. -->
    <application-exception>
      <exception-class>berth.text.InvalidInput</exception-class>
    </application-exception>
  </assembly-descriptor>
</ejb-jar>
