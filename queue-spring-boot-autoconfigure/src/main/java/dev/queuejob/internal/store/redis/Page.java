package dev.queuejob.internal.store.redis;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.queuejob.JobError;
import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.ScanPage;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.support.Micros;

/**
 * Jobs as {@code shared/reading.lua} returns them: all of their records, but only as many
 * bodies as fit in one reply.
 */
final class Page {

	private final Instant now;

	private final Reply ids;

	private final Reply records;

	private final Reply bodies;

	private final Reply errors;

	private final Reply progress;

	Page(Reply reply) {
		this.now = Micros.instant(reply.number(0));
		this.ids = reply.array(1);
		this.records = reply.array(2);
		this.bodies = reply.array(3);
		this.errors = reply.array(4);
		this.progress = reply.array(5);
	}

	int size() {
		return ids.size();
	}

	/** Returns the jobs that exist and whose bodies are here. */
	List<ScanPage.Found> wholeJobs(String queue, UnaryOperator<String> cursorAfter) {
		return IntStream.range(0, bodies.size()).filter(records::has).mapToObj((i) -> {
			Body body = Body.read(bodies.bytes(i));
			return new ScanPage.Found(job(queue, i, body, StoredJson.errors(errors.textIfAny(i))), body.headers(),
					cursorAfter.apply(ids.text(i)));
		}).toList();
	}

	List<ScanPage.Found> wholeJobs(String queue) {
		return wholeJobs(queue, UnaryOperator.identity());
	}

	/** Returns the jobs whose bodies did not fit, with no headers, payloads or errors. */
	Map<String, JobInfo> remainingJobs(String queue) {
		return byId(bodies.size(), (i) -> job(queue, i, new Body(Map.of(), new byte[0]), List.of()));
	}

	/** Returns the ids of the jobs whose bodies did not fit. */
	List<String> remainingIds() {
		return IntStream.range(bodies.size(), ids.size()).mapToObj(ids::text).toList();
	}

	Map<String, JobRecord> recordsById() {
		return byId(0, (i) -> JobRecord.read(records.bytes(i)));
	}

	private <T> Map<String, T> byId(int from, Function<Integer, T> valueAt) {
		return IntStream.range(from, ids.size())
			.filter(records::has)
			.boxed()
			.collect(Collectors.toMap(ids::text, valueAt, (first, repeat) -> first));
	}

	private JobInfo job(String queue, int index, Body body, List<JobError> failures) {
		JobRecord job = JobRecord.read(records.bytes(index));
		JobState state = job.stateAt(now);
		int attempt = job.attempts() + ((state == JobState.RUNNING || state == JobState.SUCCEEDED) ? 1 : 0);
		JobInfo info = new JobInfo(ids.text(index), queue, state, attempt, job.priority(), job.enqueuedAt(),
				job.dueAt(), job.startedAt(), job.finishedAt(), job.key(), job.orderKey(),
				StoredJson.progress(progress.textIfAny(index)), failures,
				new String(body.payload(), StandardCharsets.UTF_8));
		return JobHeaders.describe(info, body.headers(), job.expiresAt(), job.reason());
	}

}
