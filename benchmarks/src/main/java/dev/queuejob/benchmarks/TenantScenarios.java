package dev.queuejob.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.queuejob.JobRequest;

/** Tenants' turns: what they give a small tenant, and what they cost the whole queue. */
final class TenantScenarios {

	private static final int MILLION = 1_000_000;

	private static final int BULK = 1000;

	private static final String LARGE = "large";

	private TenantScenarios() {
	}

	static List<Scenario> all() {
		return Stream
			.of(on("postgresql", SqlSandbox::postgresql, 100_000), on("redis", RedisSandbox::new, 200_000),
					on(SqlSandbox.MYSQL_SERVER, SqlSandbox::mysql, 50_000))
			.flatMap(List::stream)
			.toList();
	}

	private static List<Scenario> on(String server, Supplier<? extends Sandbox> sandboxes, int jobs) {
		String prefix = server + "/tenants/";
		return List.of(
				Scenario.named(prefix + "wait")
					.with("Queue", sandboxes, QueueSubject::new, TenantScenarios::waitBehindBacklog),
				Scenario.named(prefix + "drain")
					.with("Queue", sandboxes, QueueSubject::new, (subject) -> drains(subject, jobs)),
				Scenario.named(prefix + "shares").with("Queue", sandboxes, QueueSubject::new, TenantScenarios::shares),
				Scenario.named(prefix + "paused")
					.with("Queue", sandboxes, QueueSubject::new, (subject) -> besidePaused(subject, jobs)),
				Scenario.named(prefix + "limited")
					.with("Queue", sandboxes,
							(sandbox) -> new QueueSubject(sandbox, "queue.defaults.per-tenant.rate-limit.permits=5000",
									"queue.defaults.per-tenant.rate-limit.period=1h"),
							TenantScenarios::besideLimited),
				Scenario.named(prefix + "due")
					.with("Queue", sandboxes, QueueSubject::new, TenantScenarios::dueBehindBurst));
	}

	/**
	 * Times small tenants' jobs from their enqueue, behind a million with 10 ms handlers.
	 */
	private static Map<String, Double> waitBehindBacklog(QueueSubject subject) {
		drain(subject, 20_000, (number) -> "t" + number % 10);
		fillLarge(subject, UnaryOperator.identity());
		List<Double> waits = Collections.synchronizedList(new ArrayList<>());
		subject.startWorkers((payload) -> {
			if (payload.number() >= 0) {
				waits.add((double) (System.nanoTime() - payload.stamp()) / 1e6);
			}
			Work.sleep(10);
		});
		for (int number = -100; number < 400; number++) {
			Work.sleep(23);
			subject.queue().job(Payload.of(number)).tenant("small " + number % 7).enqueue();
		}
		Work.until(() -> waits.size() == 400);
		return Work.summarize(waits);
	}

	private static Map<String, Double> drains(QueueSubject subject, int jobs) {
		Work.drain(subject, jobs / 2, jobs / 2);
		drain(subject, jobs / 2, (number) -> "t" + number % 1000);
		Map<String, Double> figures = new LinkedHashMap<>();
		List<Double> rates = Work.medians(() -> Work.drainOnce(subject, jobs, (count) -> Work.fill(subject, count)),
				() -> drain(subject, jobs, (number) -> "t" + number % 10),
				() -> drain(subject, jobs, (number) -> "t" + number % 10_000));
		figures.put("no tenants, jobs/s", rates.get(0));
		figures.put("10 tenants, % of that", 100 * rates.get(1) / rates.get(0));
		figures.put("10,000 tenants, % of that", 100 * rates.get(2) / rates.get(0));
		return figures;
	}

	/**
	 * Gives the extremes of 100 tenants' shares, over every window of 10 s in a run of 25
	 * s. They have enqueued one after the other.
	 */
	private static Map<String, Double> shares(QueueSubject subject) {
		int tenants = 100;
		int each = 4000;
		int seconds = 25;
		fill(subject, tenants * each, (number) -> subject.queue().job(Payload.of(number)).tenant("t" + number / each));
		AtomicIntegerArray starts = new AtomicIntegerArray(tenants * seconds);
		long began = System.nanoTime();
		subject.startWorkers((payload) -> {
			int second = (int) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began);
			if (second < seconds) {
				starts.incrementAndGet(payload.number() / each * seconds + second);
			}
			Work.sleep(1);
		});
		Work.sleep(1000L * seconds);
		DoubleSummaryStatistics shares = new DoubleSummaryStatistics();
		for (int from = 0; from + 10 <= seconds; from++) {
			int first = from;
			IntSummaryStatistics window = IntStream.range(0, tenants)
				.map((tenant) -> IntStream.range(first, first + 10)
					.map((second) -> starts.get(tenant * seconds + second))
					.sum())
				.summaryStatistics();
			shares.accept(100 * window.getMin() / window.getAverage());
			shares.accept(100 * window.getMax() / window.getAverage());
		}
		return new TreeMap<>(Map.of("least, % of a share", shares.getMin(), "most, % of a share", shares.getMax()));
	}

	private static Map<String, Double> besidePaused(QueueSubject subject, int jobs) {
		subject.queue().pauseTenant(LARGE);
		return slowdown(subject, (round) -> timeOthers(subject, jobs, (number) -> "t" + number % 10));
	}

	/** Each round has tenants of its own, which stay within the limit. */
	private static Map<String, Double> besideLimited(QueueSubject subject) {
		return slowdown(subject, (round) -> timeOthers(subject, 10_000, (number) -> round + " " + number % 10));
	}

	private static Map<String, Double> slowdown(QueueSubject subject, IntToDoubleFunction rateOfRound) {
		double alone = Math.max(rateOfRound.applyAsDouble(0), rateOfRound.applyAsDouble(1));
		fillLarge(subject, UnaryOperator.identity());
		double beside = Math.max(rateOfRound.applyAsDouble(2), rateOfRound.applyAsDouble(3));
		return new TreeMap<>(Map.of("alone, jobs/s", alone, "beside a million, % of that", 100 * beside / alone));
	}

	/** Times from the first start to the last, since the queue never runs empty. */
	private static double timeOthers(QueueSubject subject, int jobs, IntFunction<String> tenantOf) {
		fill(subject, jobs, (number) -> subject.queue().job(Payload.of(number)).tenant(tenantOf.apply(number)));
		subject.sandbox().settle();
		AtomicLong firstStart = new AtomicLong();
		LongAdder ran = new LongAdder();
		subject.startWorkers((payload) -> {
			if (payload.number() >= 0) {
				firstStart.compareAndSet(0, System.nanoTime());
				ran.increment();
			}
		});
		Work.until(() -> ran.sum() >= jobs);
		double rate = Work.perSecond(jobs, firstStart.get());
		subject.stopWorkers();
		return rate;
	}

	/** Times a small tenant's job that fell due just after a million of another's. */
	private static Map<String, Double> dueBehindBurst(QueueSubject subject) {
		Duration delay = Duration.ofMillis(1);
		fillLarge(subject, (request) -> request.delay(delay));
		subject.queue().job(Payload.of(0)).tenant("small").delay(delay).enqueue();
		AtomicLong startedAt = new AtomicLong();
		long began = System.nanoTime();
		subject.startWorkers((payload) -> {
			if (payload.number() >= 0) {
				startedAt.set(System.nanoTime());
			}
			Work.sleep(10);
		});
		Work.until(() -> startedAt.get() != 0);
		return Map.of("ms", (double) (startedAt.get() - began) / 1e6);
	}

	private static double drain(QueueSubject subject, int jobs, IntFunction<String> tenantOf) {
		return Work.drainOnce(subject, jobs, (count) -> fill(subject, count,
				(number) -> subject.queue().job(Payload.of(number)).tenant(tenantOf.apply(number))));
	}

	private static void fillLarge(QueueSubject subject, UnaryOperator<JobRequest> options) {
		JobRequest request = options.apply(subject.queue().job(Payload.of(-1)).tenant(LARGE));
		fill(subject, MILLION, (number) -> request);
		subject.sandbox().settle();
	}

	private static void fill(QueueSubject subject, int jobs, IntFunction<JobRequest> request) {
		IntStream.range(0, jobs / BULK)
			.forEach((bulk) -> subject.queue()
				.enqueueEach(IntStream.range(bulk * BULK, (bulk + 1) * BULK).mapToObj(request).toList()));
	}

}
