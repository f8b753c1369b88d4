<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>iotdb-wal</baseDirectory>
  <dependencySets>
    <dependencySet>
      <scope>runtime</scope>
    </dependencySet>
  </dependencySets>
  <files>
    <file>
      <source>${root.dir}/LICENSE</source>
    </file>
  </files>
</assembly>
