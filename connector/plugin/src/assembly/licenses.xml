<!-- The licenses/ folder, as far as the plugin zip and the release archive have it in common. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <fileSets>
    <!-- Generated: the list, and the texts that the jars carry. -->
    <fileSet>
      <directory>${project.build.directory}/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <!-- Kept by hand: the texts that the plugin's jars lack. -->
    <fileSet>
      <directory>${root.dir}/connector/plugin/src/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>${root.dir}/LICENSE</source>
      <outputDirectory>licenses</outputDirectory>
      <destName>Apache-2.0.txt</destName>
      <fileMode>0644</fileMode>
    </file>
  </files>
</component>
