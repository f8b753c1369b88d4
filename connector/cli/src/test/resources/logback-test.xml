<!-- Tests cause warnings on purpose, and attach an appender of their own to assert on them. -->
<configuration>
  <root level="INFO"/>
</configuration>
