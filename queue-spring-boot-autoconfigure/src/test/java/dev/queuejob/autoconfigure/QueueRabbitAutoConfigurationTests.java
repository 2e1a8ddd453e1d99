package dev.queuejob.autoconfigure;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

import dev.queuejob.JobQueues;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.LoopbackProxy;
import dev.queuejob.testing.RabbitBackend;
import dev.queuejob.testing.Script;
import dev.queuejob.testing.TestServer;
import org.junit.jupiter.api.Test;

import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.ClassUtils;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class QueueRabbitAutoConfigurationTests extends BackendTest {

	private final List<String> ran = new CopyOnWriteArrayList<>();

	QueueRabbitAutoConfigurationTests() {
		super(RabbitBackend::new);
	}

	/** Has every auto-configuration of ours, as an application would. */
	private ApplicationContextRunner application() {
		Stream<Class<?>> ours = ImportCandidates.load(AutoConfiguration.class, null)
			.getCandidates()
			.stream()
			.filter((candidate) -> candidate.startsWith("dev.queuejob"))
			.map((candidate) -> ClassUtils.resolveClassName(candidate, null));
		return new ApplicationContextRunner()
			.withClassLoader(new FilteredClassLoader("org.springframework.jdbc", "org.springframework.boot.jdbc",
					"org.springframework.orm", "org.springframework.data", "jakarta.persistence", "org.hibernate",
					"com.zaxxer", "liquibase", "java.sql", "javax.sql"))
			.withConfiguration(AutoConfigurations
				.of(Stream.concat(ours, backend().autoConfigurations().stream()).toArray(Class<?>[]::new)))
			.withPropertyValues(backend().properties().entrySet().stream().map(Object::toString).toArray(String[]::new))
			.withPropertyValues("test.queue=" + name)
			.withBean(Script.Handler.class, () -> new Script.Handler((payload, job) -> ran.add(payload)));
	}

	private void assertAJobRuns(JobQueues queues) {
		queues.get(name, String.class).enqueue(name);
		await().untilAsserted(() -> assertThat(ran).contains(name));
	}

	@Test
	void runsJobsWithNoJdbcAndLeavesBootsBeansAsTheyAre() {
		application().run((context) -> {
			assertAJobRuns(context.getBean(JobQueues.class));
			assertThat(context).getBeanNames(ConnectionFactory.class).containsExactly("rabbitConnectionFactory");
			assertThat(context).getBeanNames(RabbitTemplate.class).containsExactly("rabbitTemplate");
			assertThat(context).getBeanNames(AmqpAdmin.class).containsExactly("amqpAdmin");
			CachingConnectionFactory boots = context.getBean(CachingConnectionFactory.class);
			assertThat(boots.isPublisherConfirms() || boots.isPublisherReturns()).isFalse();
			assertThat(boots.getRabbitConnectionFactory().getRequestedHeartbeat()).isEqualTo(60);
		});
	}

	@Test
	void followsTheApplicationsOwnConnectionFactory() throws IOException {
		LoopbackProxy proxy = closeLater(new LoopbackProxy(TestServer.RABBITMQ.address()));
		String address = proxy.reroute(backend())[0].split("=", 2)[1];
		application().withBean("own", CachingConnectionFactory.class, () -> {
			CachingConnectionFactory own = new CachingConnectionFactory();
			own.setAddresses(address);
			((RabbitBackend) backend()).keepBooksOf(own.getRabbitConnectionFactory());
			return own;
		}).run((context) -> {
			assertAJobRuns(context.getBean(JobQueues.class));
			assertThat(proxy.connections()).as("control, publishing and consuming").isEqualTo(3);
		});
	}

	@Test
	void badSettingsStopTheStartUp() {
		Map.of("prefetch=0", "queue.rabbitmq.prefetch must be from 1", "timeout=10", "queue.rabbitmq.timeout must be",
				"max-priority=32", "quorum queues end at 31", "queues.other.prefetch=70000", "prefetch must be from 1")
			.forEach((setting, message) -> application().withPropertyValues("queue.rabbitmq." + setting)
				.run((context) -> assertThat(context).getFailure().hasStackTraceContaining(message)));
	}

}
