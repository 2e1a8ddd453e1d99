<?xml version="1.0" encoding="UTF-8"?>
<configuration>
	<appender name="console" class="ch.qos.logback.core.ConsoleAppender">
		<encoder>
			<pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
		</encoder>
	</appender>
	<logger name="dev.queuejob" level="INFO"/>
	<logger name="org.testcontainers" level="OFF"/>
	<root level="WARN">
		<appender-ref ref="console"/>
	</root>
</configuration>
