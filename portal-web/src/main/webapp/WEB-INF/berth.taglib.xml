<facelet-taglib xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
  <namespace>berth</namespace>
  <tag><tag-name>field</tag-name><source>tags/field.xhtml</source></tag>
  <tag><tag-name>reservation</tag-name><source>tags/reservation.xhtml</source></tag>
  <tag><tag-name>paging</tag-name><source>tags/paging.xhtml</source></tag>
  <tag><tag-name>queues</tag-name><source>tags/queues.xhtml</source></tag>
  <tag><tag-name>raw</tag-name><source>tags/raw.xhtml</source></tag>
  <tag><tag-name>tabs</tag-name><source>tags/tabs.xhtml</source></tag>
  <tag><tag-name>feedback</tag-name><source>tags/feedback.xhtml</source></tag>
  <tag><tag-name>login</tag-name><source>tags/login.xhtml</source></tag>
  <tag><tag-name>standing</tag-name><source>tags/standing.xhtml</source></tag>
  <tag><tag-name>files</tag-name><source>tags/files.xhtml</source></tag>
  <tag><tag-name>options</tag-name><source>tags/options.xhtml</source></tag>
  <tag><tag-name>progress</tag-name><source>tags/progress.xhtml</source></tag>
  <tag><tag-name>share</tag-name><source>tags/share.xhtml</source></tag>
</facelet-taglib>
