<faces-config xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
  <application>
    <view-handler>berth.web.pages.NonceViewHandler</view-handler>
    <view-handler>berth.web.pages.ExpiredViewHandler</view-handler>
    <resource-handler>berth.web.pages.VersionedResourceHandler</resource-handler>
    <locale-config><default-locale>en</default-locale></locale-config>
  </application>
</faces-config>
