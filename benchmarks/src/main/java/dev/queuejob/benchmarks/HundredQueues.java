package dev.queuejob.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import dev.queuejob.JobQueues;
import dev.queuejob.QueueJob;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;

/**
 * An application with a hundred queues: what it costs when idle, and how fast it drains
 * them all.
 */
final class HundredQueues implements BeanDefinitionRegistryPostProcessor, EnvironmentAware {

	private static final int QUEUES = 100;

	private static final int JOBS = 200_000;

	static Map<String, Double> measure(Supplier<? extends Sandbox> sandboxes, int port) throws IOException {
		Map<String, Double> figures = new LinkedHashMap<>();
		try (Sandbox sandbox = sandboxes.get()) {
			try (QueueSubject subject = new QueueSubject(sandbox, List.of(HundredQueues.class))) {
				drain(subject);
				figures.put("100 queues, jobs/s", drain(subject));
			}
			try (SlowLink link = new SlowLink(port, Duration.ZERO)) {
				long start = System.nanoTime();
				try (QueueSubject subject = new QueueSubject(sandbox, List.of(HundredQueues.class),
						link.reroute(sandbox))) {
					figures.put("start-up in a warm JVM, ms", 1000 / Work.perSecond(1, start));
					figures.put("100 idle queues, calls/s", link.idleRequestsPerSecond(subject));
				}
			}
		}
		return figures;
	}

	private static double drain(QueueSubject subject) {
		return Work.drainOnce(subject, JOBS,
				(count) -> IntStream.range(0, QUEUES)
					.forEach((queue) -> subject.bean(JobQueues.class)
						.get(name(queue), Payload.class)
						.enqueueAll(Payload.range(queue * count / QUEUES, (queue + 1) * count / QUEUES))));
	}

	private static String name(int queue) {
		return (queue == 0) ? QueueSubject.QUEUE : "queue-" + queue;
	}

	/** Each of the hundred beans resolves the one placeholder to the next name. */
	@Override
	public void setEnvironment(Environment environment) {
		AtomicInteger next = new AtomicInteger();
		((ConfigurableEnvironment) environment).getPropertySources().addLast(new PropertySource<Object>("names") {

			@Override
			public @Nullable Object getProperty(String property) {
				return property.equals("Next_Queue") ? name(next.getAndIncrement() % QUEUES) : null;
			}

		});
	}

	@Override
	public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
		IntStream.range(0, QUEUES)
			.forEach((number) -> registry.registerBeanDefinition("handler" + number,
					new RootBeanDefinition(Handler.class)));
	}

	record Handler(QueueSubject.Application application) {

		@QueueJob("${Next_Queue}")
		void handle(Payload payload) {
			application.handle(payload);
		}

	}

}
