<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <context-param><param-name>jakarta.faces.FACELETS_LIBRARIES</param-name><param-value>/WEB-INF/berth.taglib.xml</param-value></context-param>
  <context-param><param-name>jakarta.faces.FACELETS_SKIP_COMMENTS</param-name><param-value>true</param-value></context-param>
  <context-param><param-name>primefaces.THEME</param-name><param-value>saga-blue</param-value></context-param>

  <servlet>
    <servlet-name>pages</servlet-name>
    <servlet-class>jakarta.faces.webapp.FacesServlet</servlet-class>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping><servlet-name>pages</servlet-name><url-pattern>*.xhtml</url-pattern></servlet-mapping>

  <servlet>
    <!-- Named in full, because WildFly drops the multipart-config of a REST servlet that it declares itself. -->
    <servlet-name>api</servlet-name>
    <servlet-class>org.jboss.resteasy.plugins.server.servlet.HttpServlet30Dispatcher</servlet-class>
    <init-param><param-name>jakarta.ws.rs.Application</param-name><param-value>berth.web.api.ApiApplication</param-value></init-param>
    <init-param><param-name>resteasy.servlet.mapping.prefix</param-name><param-value>/api/v1</param-value></init-param>
    <load-on-startup>1</load-on-startup>
    <!-- 20 GiB of files, and room for the rest of the request. -->
    <multipart-config><max-request-size>21541945344</max-request-size></multipart-config>
  </servlet>
  <servlet-mapping><servlet-name>api</servlet-name><url-pattern>/api/v1/*</url-pattern></servlet-mapping>

  <welcome-file-list><welcome-file>jobs.xhtml</welcome-file></welcome-file-list>
  <error-page><location>/error.xhtml</location></error-page>
  <request-character-encoding>UTF-8</request-character-encoding>
  <response-character-encoding>UTF-8</response-character-encoding>

  <session-config>
    <session-timeout>480</session-timeout>
    <cookie-config>
      <http-only>true</http-only>
      <attribute><attribute-name>SameSite</attribute-name><attribute-value>Lax</attribute-value></attribute>
    </cookie-config>
    <tracking-mode>COOKIE</tracking-mode>
  </session-config>

  <!-- The EJBs check roles too. This gives other users a plain 403 in place of a page that fails halfway. -->
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>admin</web-resource-name>
      <url-pattern>/metrics</url-pattern>
      <url-pattern>/all.xhtml</url-pattern>
      <url-pattern>/resources.xhtml</url-pattern>
      <url-pattern>/cluster.xhtml</url-pattern>
      <url-pattern>/findings.xhtml</url-pattern>
      <url-pattern>/sources.xhtml</url-pattern>
      <url-pattern>/directory.xhtml</url-pattern>
    </web-resource-collection>
    <auth-constraint><role-name>admin</role-name></auth-constraint>
  </security-constraint>
  <security-role><role-name>admin</role-name></security-role>
  <security-role><role-name>user</role-name></security-role>
</web-app>
