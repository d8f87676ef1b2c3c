<faces-config xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
  <application>
    <view-handler>berth.web.pages.NonceInForms</view-handler>
    <view-handler>berth.web.pages.ExpiredForms</view-handler>
    <locale-config><default-locale>en</default-locale></locale-config>
  </application>
</faces-config>
