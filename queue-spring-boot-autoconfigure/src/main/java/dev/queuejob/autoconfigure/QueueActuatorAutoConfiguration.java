package dev.queuejob.autoconfigure;

import dev.queuejob.actuate.QueuesEndpoint;
import dev.queuejob.client.QueueRegistry;

import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Adds the {@code queues} endpoint, where the application exposes it. */
@AutoConfiguration(after = QueueAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(QueueRegistry.class)
public final class QueueActuatorAutoConfiguration {

	@Bean
	@ConditionalOnAvailableEndpoint
	QueuesEndpoint queuesEndpoint(QueueRegistry registry) {
		return new QueuesEndpoint(registry);
	}

}
