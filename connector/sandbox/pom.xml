<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.iotdbwal</groupId>
    <artifactId>iotdb-wal</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>iotdb-wal-sandbox</artifactId>
  <description>Real IoTDB, Kafka and Connect processes for the demo, end-to-end tests and benchmarks</description>
</project>
