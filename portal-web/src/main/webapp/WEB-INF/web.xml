<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <context-param><param-name>jakarta.faces.FACELETS_LIBRARIES</param-name><param-value>/WEB-INF/berth.taglib.xml</param-value></context-param>
  <context-param><param-name>jakarta.faces.FACELETS_SKIP_COMMENTS</param-name><param-value>true</param-value></context-param>
  <context-param><param-name>primefaces.THEME</param-name><param-value>saga-blue</param-value></context-param>

  <servlet>
    <servlet-name>pages</servlet-name>
    <servlet-class>jakarta.faces.webapp.FacesServlet</servlet-class>
    <load-on-startup>1</load-on-startup>
    <multipart-config><max-request-size>21541945344</max-request-size></multipart-config>
  </servlet>
  <servlet-mapping><servlet-name>pages</servlet-name><url-pattern>*.xhtml</url-pattern></servlet-mapping>

  <servlet>
    <servlet-name>berth.web.api.ApiApplication</servlet-name>
    <load-on-startup>1</load-on-startup>
    <multipart-config><max-request-size>21541945344</max-request-size></multipart-config>
  </servlet>
  <servlet-mapping><servlet-name>berth.web.api.ApiApplication</servlet-name><url-pattern>/api/v1/*</url-pattern></servlet-mapping>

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
    <web-resource-collection><web-resource-name>admin</web-resource-name><url-pattern>/resources.xhtml</url-pattern></web-resource-collection>
    <auth-constraint><role-name>admin</role-name></auth-constraint>
  </security-constraint>
  <security-role><role-name>admin</role-name></security-role>
  <security-role><role-name>user</role-name></security-role>
</web-app>
