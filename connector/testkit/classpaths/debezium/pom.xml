<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.iotdbwal</groupId>
    <artifactId>iotdb-wal-classpaths</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>iotdb-wal-classpath-debezium</artifactId>
  <packaging>pom</packaging>
  <description>Debezium's JDBC sink connector, as a folder for plugin.path</description>

  <dependencies>
    <!-- With a Jackson of its own, the sink's tasks fail on a Kafka 4 worker. -->
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-jdbc</artifactId>
      <version>3.5.0.Final</version>
      <exclusions>
        <exclusion>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.kafka</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>connect-plugin</id>
            <phase>package</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
