<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>iotdb-wal</baseDirectory>
  <componentDescriptors>
    <componentDescriptor>src/assembly/licenses.xml</componentDescriptor>
  </componentDescriptors>
  <dependencySets>
    <dependencySet>
      <scope>runtime</scope>
      <!-- Provided, which this plugin overlooks since core has it at compile scope. -->
      <excludes>
        <exclude>at.yawk.lz4:lz4-java</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
  <files>
    <file>
      <source>${root.dir}/LICENSE</source>
    </file>
  </files>
</assembly>
