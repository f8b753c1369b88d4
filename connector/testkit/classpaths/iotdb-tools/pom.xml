<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.iotdbwal</groupId>
    <artifactId>iotdb-wal-classpaths</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>iotdb-wal-classpath-iotdb-tools</artifactId>
  <packaging>pom</packaging>
  <description>IoTDB's command-line tools</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.iotdb</groupId>
      <artifactId>iotdb-cli</artifactId>
      <version>${iotdb.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-reload4j</artifactId>
        </exclusion>
        <!-- The MQTT broker's crash reporter, named by a version range. -->
        <exclusion>
          <groupId>com.bugsnag</groupId>
          <artifactId>bugsnag</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
