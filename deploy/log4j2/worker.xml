<?xml version="1.0" encoding="UTF-8"?>
<!-- A worker's own log, and what it prints, go to one file beside its other artifacts. -->
<configuration shutdownHook="disable">
  <properties>
    <property name="file">${sys:workers.artifacts}/${sys:storm.id}/${sys:worker.port}/worker.log</property>
  </properties>
  <appenders>
    <RollingFile name="file" fileName="${file}" filePattern="${file}.%i">
      <PatternLayout pattern="%d{ISO8601} %p %c{1} %m%n" charset="UTF-8"/>
      <SizeBasedTriggeringPolicy size="20 MB"/>
    </RollingFile>
  </appenders>
  <loggers>
    <logger name="org.apache.storm.shade" level="warn"/>
    <root level="info">
      <appender-ref ref="file"/>
    </root>
  </loggers>
</configuration>
