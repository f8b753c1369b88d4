<configuration>
  <root level="OFF"/>
</configuration>
