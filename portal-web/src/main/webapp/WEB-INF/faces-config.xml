<faces-config xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
  <application>
    <view-handler>berth.web.pages.NonceInForms</view-handler>
    <locale-config><default-locale>en</default-locale></locale-config>
    <resource-bundle><base-name>berth.web.texts</base-name><var>t</var></resource-bundle>
  </application>
</faces-config>
