<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>sink</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>iotdb-wal-sink</baseDirectory>
  <dependencySets>
    <dependencySet>
      <scope>runtime</scope>
    </dependencySet>
  </dependencySets>
  <fileSets>
    <!-- Generated: the list, and the texts that the jars carry. -->
    <fileSet>
      <directory>${project.build.directory}/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
    <!-- Kept by hand: the texts that the jars lack. -->
    <fileSet>
      <directory>src/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>${root.dir}/LICENSE</source>
    </file>
  </files>
</assembly>
