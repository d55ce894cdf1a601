<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jera</groupId>
    <artifactId>jera-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jera-examples</artifactId>
  <name>Jera examples</name>
  <description>Small applications that embed Futhark.</description>

  <dependencies>
    <dependency>
      <groupId>dev.jera</groupId>
      <artifactId>jera-gpu-bridge</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
