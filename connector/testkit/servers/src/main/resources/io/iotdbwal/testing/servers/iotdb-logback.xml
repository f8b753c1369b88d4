<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d %-5level [%thread] %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.apache.ratis" level="WARN"/>
  <root level="INFO">
    <appender-ref ref="out"/>
  </root>
</configuration>
