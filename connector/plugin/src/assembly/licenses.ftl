<#-- The template of licenses/README.md, in the plugin zips and in the release archive. -->
# Third-party software

The jars are as their makers published them. The `iotdb-wal-*` jars are this project's, under `../LICENSE`.

A folder here that is named after a jar holds its licence and notice files, and those of the code that
it bundles. For a jar that carries no licence text, the text is here under the licence's name.

| Jar | Version | Project | Licence |
|---|---|---|---|
<#list dependencyMap as entry>
<#assign project = entry.getKey()>
<#assign suffix = project.groupId?starts_with("tools.jackson")?then("-3", "")>
| `${project.artifactId}${suffix}` | ${project.version} | [${project.name!project.artifactId}](${project.url!}) | ${entry.getValue()?join(", ")} |
</#list>
