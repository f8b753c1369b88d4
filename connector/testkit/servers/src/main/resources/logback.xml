<configuration>
  <!-- Clients complain at length while a server is down, which here is on purpose. -->
  <appender name="err" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.apache.kafka" level="ERROR"/>
  <logger name="org.apache.iotdb" level="OFF"/>
  <logger name="org.apache.tsfile" level="ERROR"/>
  <logger name="org.apache.thrift" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="err"/>
  </root>
</configuration>
