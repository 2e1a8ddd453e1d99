package dev.queuejob.benchmarks;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;

/**
 * A namespace on the local RabbitMQ.
 *
 * @param name the prefix of its queues and exchanges
 */
record RabbitSandbox(String name) implements Sandbox {

	static final String HOST = "127.0.0.1";

	RabbitSandbox() {
		this(Sandbox.uniqueName());
	}

	/** Returns the name that the trial's queue has on the broker. */
	String queue() {
		return name + "." + QueueSubject.QUEUE;
	}

	@Override
	public Map<String, String> properties() {
		return Map.of("queue.backend", "rabbitmq", "queue.namespace", name, "spring.rabbitmq.host", HOST,
				"spring.autoconfigure.exclude", DataSourceAutoConfiguration.class.getName());
	}

	/** AMQP cannot list queues, so this deletes every name that a trial may have made. */
	@Override
	public void close() {
		CachingConnectionFactory connections = new CachingConnectionFactory(HOST);
		RabbitAdmin admin = new RabbitAdmin(connections);
		Stream
			.of(Stream.of(queue(), name + "." + TimerScenarios.TICK_QUEUE)
				.flatMap((queue) -> Stream.of(queue, queue + ".dead", queue + ".paused")),
					Stream.of("_due", "_signals", "_timers", "_unrouted").map((suffix) -> name + "." + suffix),
					IntStream.rangeClosed(0, 32).mapToObj((level) -> name + "._delay." + (32L << level) + "ms"))
			.flatMap(Function.identity())
			.forEach((made) -> {
				admin.deleteQueue(made);
				admin.deleteExchange(made);
			});
		connections.destroy();
	}

}
