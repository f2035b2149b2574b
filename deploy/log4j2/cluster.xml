<?xml version="1.0" encoding="UTF-8"?>
<!-- ZooKeeper, Nimbus, the supervisor and `jar` run in the foreground, and log to standard error. -->
<configuration shutdownHook="disable">
  <appenders>
    <Console name="console" target="SYSTEM_ERR">
      <PatternLayout pattern="%d{ISO8601} %p %c{1} %m%n" charset="UTF-8"/>
    </Console>
  </appenders>
  <loggers>
    <logger name="org.apache.storm.shade" level="warn"/>
    <root level="info">
      <appender-ref ref="console"/>
    </root>
  </loggers>
</configuration>
