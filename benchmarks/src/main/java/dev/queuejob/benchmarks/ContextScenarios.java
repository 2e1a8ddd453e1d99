package dev.queuejob.benchmarks;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

import dev.queuejob.JobQueue;
import dev.queuejob.JobRequest;

/**
 * What headers and tags cost, beside jobs that have none. The drain has no tenants, whose
 * turns are measured apart.
 */
final class ContextScenarios {

	static final int JOBS_PER_MEMBER = 10;

	static final int JOBS_PER_CAMPAIGN = 100_000;

	static final int TENANTS = 10_000;

	private static final int BULK = 1000;

	private ContextScenarios() {
	}

	static List<Scenario> all() {
		return List.of(on("postgresql", SqlSandbox::postgresql, 100_000),
				on(SqlSandbox.MYSQL_SERVER, SqlSandbox::mysql, 25_000), on("redis", RedisSandbox::new, 100_000));
	}

	private static Scenario on(String server, Supplier<? extends Sandbox> sandboxes, int jobs) {
		return Scenario.named(server + "/context")
			.with("headers and tags", sandboxes, QueueSubject::new,
					(subject) -> measure(subject, jobs, (count) -> fill(subject, 0, count,
							(request, number) -> withTags(withHeaders(request, number).header("region", "eu"), number)),
							(count) -> fill(subject, 0, count,
									(request, number) -> withTiming(withHeaders(request, number), number)),
							(count) -> fill(subject, 0, count,
									(request, number) -> withTiming(withContext(request, number), number))))
			.with("plain", sandboxes, QueueSubject::new,
					(subject) -> measure(subject, jobs, (count) -> Work.fill(subject, count),
							(count) -> Work.fill(subject, count), (count) -> Work.fill(subject, count)));
	}

	private static Map<String, Double> measure(QueueSubject subject, int jobs, IntConsumer fillToDrain,
			IntConsumer enqueue, IntConsumer enqueueIndexed) {
		Work.warmUp(() -> Work.drainOnce(subject, jobs, fillToDrain));
		Map<String, Double> figures = new LinkedHashMap<>();
		figures.put("drained/s", Work.medians(() -> Work.drainOnce(subject, jobs, fillToDrain)).get(0));
		List<Double> enqueued = Work.medians(() -> perSecond(jobs / 2, enqueue),
				() -> perSecond(jobs / 2, enqueueIndexed));
		figures.put("enqueued/s, with headers, delays and priorities", enqueued.get(0));
		figures.put("enqueued/s, with a tenant and two tags besides", enqueued.get(1));
		return figures;
	}

	private static double perSecond(int jobs, IntConsumer enqueue) {
		long start = System.nanoTime();
		enqueue.accept(jobs);
		return Work.perSecond(jobs, start);
	}

	/** Enqueues a range of numbered payloads through {@code enqueueEach}. */
	static void fill(QueueSubject subject, int from, int to, BiFunction<JobRequest, Integer, JobRequest> options) {
		JobQueue<Payload> queue = subject.queue();
		for (int first = from; first < to; first += BULK) {
			queue.enqueueEach(Payload.range(first, Math.min(first + BULK, to))
				.stream()
				.map((payload) -> options.apply(queue.job(payload), payload.number()))
				.toList());
		}
	}

	/** Adds three headers, one of them the tenant, and two tags. */
	static JobRequest withContext(JobRequest request, int number) {
		return withTags(withHeaders(request, number).tenant("tenant-" + number % TENANTS), number);
	}

	private static JobRequest withTags(JobRequest request, int number) {
		return request.tag("member-" + number / JOBS_PER_MEMBER, "campaign-" + number / JOBS_PER_CAMPAIGN);
	}

	private static JobRequest withHeaders(JobRequest request, int number) {
		return request.header("locale", (number % 2 == 0) ? "fr" : "en").header("request", "request-" + number);
	}

	private static JobRequest withTiming(JobRequest request, int number) {
		return request.priority(number % 5).delay(Duration.ofMinutes(number % 60));
	}

}
