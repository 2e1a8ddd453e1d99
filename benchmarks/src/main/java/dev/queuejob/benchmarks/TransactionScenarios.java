package dev.queuejob.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;

import javax.sql.DataSource;

import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobState;
import dev.queuejob.QueueJob;
import jakarta.persistence.EntityManager;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** JPA transactions that write one row, in a handler or around enqueues. */
final class TransactionScenarios {

	private static final String WITH_HIBERNATE = QueueSubject.EXCLUDE + "=";

	private static final int HANDLED = 36_000;

	private static final Enqueues ONE_BY_ONE = (queue, payloads) -> payloads.forEach(queue::enqueue);

	private TransactionScenarios() {
	}

	static List<Scenario> all() {
		List<Scenario> scenarios = new ArrayList<>();
		for (Server server : List.of(Server.POSTGRESQL, Server.MYSQL)) {
			scenarios.add(server.scenario("transaction-handler")
				.with("Queue", () -> on(server, TransactionScenarios::handler))
				.with("plain threads", () -> on(server, TransactionScenarios::plainThreads)));
			scenarios.add(enqueues(server, "transaction-one-enqueue", 1));
			scenarios.add(enqueues(server, "transaction-ten-enqueues", 10).with("Queue, enqueueAll",
					() -> on(server, (setup) -> queue(setup, 10, JobQueue::enqueueAll))));
		}
		return scenarios;
	}

	private static Scenario enqueues(Server server, String name, int each) {
		Scenario scenario = server.scenario(name)
			.with("Queue", () -> on(server, (setup) -> queue(setup, each, ONE_BY_ONE)))
			.with("db-scheduler", () -> on(server, (setup) -> dbScheduler(setup, each)));
		return (server != Server.POSTGRESQL) ? scenario : scenario.with("Queue, outbox to Redis",
				() -> on(Server.REDIS, (setup) -> queue(setup, each, ONE_BY_ONE)));
	}

	private static Map<String, Double> on(Server server, Scenario.Measurement<Setup> measurement) throws Exception {
		try (Setup setup = Setup.create(server, Library.QUEUE, Workload.of((job) -> job.transactional = true))) {
			return measurement.of(setup);
		}
	}

	private static Map<String, Double> handler(Setup setup) {
		try (QueueSubject subject = new QueueSubject(setup, List.of(Purchases.class, Handler.class), WITH_HIBERNATE)) {
			Purchases purchases = subject.bean(Purchases.class);
			int jobs = Options.jobs(HANDLED);
			IntConsumer fill = (count) -> Work.fill(subject, count);
			Work.warmUpWithPauses(() -> Work.drainOnce(subject, jobs, fill));
			long before = purchases.stored();
			double rate = Work.drainOnce(subject, jobs, fill);
			Assert.state(purchases.stored() == before + jobs, "Not every job wrote its row");
			return Map.of("jobs/s", rate);
		}
	}

	private static Map<String, Double> plainThreads(Setup setup) {
		try (ConfigurableApplicationContext context = application(setup, "queue.enabled=false")) {
			Purchases purchases = context.getBean(Purchases.class);
			return Map.of("jobs/s", purchases.transactionsPerSecond(0, (payloads) -> {
			}, () -> 0));
		}
	}

	/** Redis counts a job only once the outbox has relayed it, so that is timed too. */
	private static Map<String, Double> queue(Setup setup, int each, Enqueues enqueues) {
		try (ConfigurableApplicationContext context = application(setup, "queue.worker.enabled=false")) {
			JobQueue<Payload> queue = context.getBean(JobQueues.class).get(QueueSubject.QUEUE, Payload.class);
			LongSupplier stored = () -> queue.counts().getOrDefault(JobState.READY, 0L);
			return Map.of("transactions/s", context.getBean(Purchases.class)
				.transactionsPerSecond(each, (payloads) -> enqueues.make(queue, payloads), stored));
		}
	}

	private static Map<String, Double> dbScheduler(Setup setup, int each) {
		try (ConfigurableApplicationContext context = application(setup, "queue.enabled=false");
				DbSchedulerSubject subject = DbSchedulerSubject.sharing(context.getBean(DataSource.class),
						setup.requireDatabase())) {
			return Map.of("transactions/s", context.getBean(Purchases.class)
				.transactionsPerSecond(each, (payloads) -> payloads.forEach(subject::enqueue), subject::stored));
		}
	}

	private static ConfigurableApplicationContext application(Setup setup, String property) {
		return QueueSubject.application(setup.properties(), List.of(Purchases.class), WITH_HIBERNATE,
				"logging.level.dev.queuejob=error", property);
	}

	/** How a transaction enqueues its jobs. */
	private interface Enqueues {

		void make(JobQueue<Payload> queue, List<Payload> payloads);

	}

	/** The application's own work. */
	static final class Purchases {

		private final EntityManager entities;

		private final TransactionTemplate transactions;

		private final AtomicInteger written = new AtomicInteger();

		Purchases(EntityManager entities, TransactionTemplate transactions) {
			this.entities = entities;
			this.transactions = transactions;
		}

		void write() {
			entities.persist(Purchase.of(written.incrementAndGet()));
		}

		long stored() {
			return entities.createQuery("select count(*) from Purchase", Long.class).getSingleResult();
		}

		private Runnable transaction(Runnable alsoInIt) {
			return () -> transactions.executeWithoutResult((status) -> {
				write();
				alsoInIt.run();
			});
		}

		/** Times 16 threads, until the store shows each job that they have enqueued. */
		double transactionsPerSecond(int each, Consumer<List<Payload>> enqueue, LongSupplier storedJobs) {
			Runnable enqueues = () -> enqueue.accept(Payload.range(0, each));
			Work.warmUpWithPauses(
					() -> Work.callsPerSecond(Subject.WORKERS, Options.seconds(7), transaction(enqueues)));
			double rate = 0;
			for (int round = 0; round < 2; round++) {
				int before = written.get();
				long start = System.nanoTime();
				Work.callsPerSecond(Subject.WORKERS, Options.seconds(2), transaction(enqueues));
				AtomicLong askedAt = new AtomicLong();
				Work.until(() -> {
					askedAt.set(System.nanoTime());
					return storedJobs.getAsLong() == (long) each * written.get();
				});
				rate = (written.get() - before) * 1e9 / (double) (askedAt.get() - start);
			}
			Assert.state(stored() == written.get(), "Not every transaction wrote its row");
			return rate;
		}

	}

	record Handler(QueueSubject.Application application, Purchases purchases) {

		@QueueJob(value = QueueSubject.QUEUE, transactional = true)
		void handle(Payload payload) {
			purchases.write();
			application.handle(payload);
		}

	}

}
