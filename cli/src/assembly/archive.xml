<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${maven.multiModuleProjectDirectory}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>bin/jera</include>
        <include>bin/find-java.sh</include>
        <include>bin/training.fut</include>
        <include>docs/**</include>
        <include>examples/*.fut</include>
      </includes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>${project.build.directory}/jera.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
</assembly>
