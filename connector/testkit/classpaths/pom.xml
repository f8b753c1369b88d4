<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.iotdbwal</groupId>
    <artifactId>iotdb-wal</artifactId>
    <version>${revision}</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>iotdb-wal-classpaths</artifactId>
  <packaging>pom</packaging>
  <description>One class path for each server, resolved apart from the others</description>

  <modules>
    <module>iotdb</module>
    <module>iotdb-tools</module>
    <module>kafka3</module>
    <module>kafka4</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>class-path</id>
            <phase>package</phase>
          </execution>
          <!-- A module that holds a Connect plugin gives this execution a phase. -->
          <execution>
            <id>connect-plugin</id>
            <phase>none</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>org.slf4j</excludeGroupIds>
              <outputDirectory>${project.build.directory}/plugins/${project.artifactId}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The third-party software of docs/recipes. -->
    <profile>
      <id>recipes</id>
      <modules>
        <module>apicurio</module>
        <module>debezium</module>
        <module>flink</module>
        <module>iceberg</module>
      </modules>
    </profile>
    <!-- The peer of the SQL sink in the benchmark. -->
    <profile>
      <id>bench</id>
      <modules>
        <module>debezium</module>
      </modules>
    </profile>
  </profiles>
</project>
