<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>berth</groupId>
    <artifactId>berth</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>ldap-schema</artifactId>
  <packaging>jar</packaging>
  <description>The GLUE 2.0 that Berth reads, and an example directory</description>
</project>
