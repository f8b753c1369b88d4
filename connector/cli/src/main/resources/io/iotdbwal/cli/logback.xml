<configuration>
  <appender name="plain" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%level %msg%n%nopex</pattern>
    </encoder>
  </appender>
  <!-- pin runs for months, so its lines need a time, and its failures their cause. -->
  <appender name="timed" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ssXXX} %level %msg%n%ex{0}</pattern>
    </encoder>
  </appender>
  <logger name="io.iotdbwal.slot" additivity="false">
    <appender-ref ref="timed"/>
  </logger>
  <logger name="io.iotdbwal.cli.ClaimWatch" level="INFO" additivity="false">
    <appender-ref ref="timed"/>
  </logger>
  <logger name="io.iotdbwal.cli.NodeWait" level="INFO" additivity="false">
    <appender-ref ref="timed"/>
  </logger>
  <!-- A config provider logs what it also throws, and the command reports. -->
  <logger name="org.apache.kafka.common.config.provider" level="OFF"/>
  <!-- They repeat each retry, and verify reports the failure that ends them. -->
  <logger name="org.apache.kafka.clients" level="OFF"/>
  <logger name="org.apache.kafka.common.network" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="plain"/>
  </root>
</configuration>
