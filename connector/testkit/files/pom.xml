<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.iotdbwal</groupId>
    <artifactId>iotdb-wal</artifactId>
    <version>${revision}</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>iotdb-wal-testkit-files</artifactId>
  <description>Test fixtures: the corpus, WAL and TsFile writers, a fault-injecting disk and a manual clock</description>

  <properties>
    <nullaway.severity>OFF</nullaway.severity>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.iotdbwal</groupId>
      <artifactId>iotdb-wal-model</artifactId>
    </dependency>
    <dependency>
      <groupId>io.iotdbwal</groupId>
      <artifactId>iotdb-wal-io</artifactId>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>${lz4.version}</version>
    </dependency>

    <!-- For TsFileBuilder and State. Optional, since IoTDB's client needs an older TsFile. -->
    <dependency>
      <groupId>org.apache.tsfile</groupId>
      <artifactId>tsfile</artifactId>
      <version>${tsfile.reader.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
