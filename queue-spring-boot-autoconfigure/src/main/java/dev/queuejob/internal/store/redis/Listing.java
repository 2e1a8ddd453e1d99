package dev.queuejob.internal.store.redis;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.JobPage;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.ScanPage;
import dev.queuejob.internal.support.Limits;

/** Reads the jobs of one queue, a bounded number of bytes to a call. */
final class Listing {

	private static final Script LIST = new Script("list");

	private static final Script FIND = new Script("find");

	private static final Comparator<Map.Entry<String, JobRecord>> RUNNING_ORDER = Map.Entry
		.<String, JobRecord>comparingByValue(
				Comparator.comparingInt(JobRecord::priority).reversed().thenComparing(JobRecord::dueAt))
		.thenComparing(Map.Entry.comparingByKey());

	private final Keyspace keyspace;

	private final String queue;

	Listing(Keyspace keyspace, String queue) {
		this.keyspace = keyspace;
		this.queue = queue;
	}

	Optional<JobInfo> find(String id) {
		return byId(List.of(id), JobStore.WHOLE_PAYLOAD).wholeJobs(queue).stream().findFirst().map(ScanPage.Found::job);
	}

	/**
	 * The first reply decides which jobs are listed and in what state. Later ones only
	 * add the bodies and errors that did not fit in it.
	 */
	List<JobInfo> list(JobState state, int offset, int limit, int payloadBytes) {
		Page reply = (state == JobState.RUNNING) ? byId(runningIds(offset, limit), payloadBytes)
				: byState(state, offset, limit, Batches.MAX_BYTES, payloadBytes);
		JobPage page = new JobPage();
		reply.wholeJobs(queue)
			.stream()
			.map(ScanPage.Found::job)
			.filter((job) -> job.state() == state)
			.forEach(page::add);
		Map<String, JobInfo> listed = reply.remainingJobs(queue);
		while (!reply.remainingIds().isEmpty()) {
			reply = byId(reply.remainingIds(), payloadBytes);
			for (ScanPage.Found found : reply.wholeJobs(queue)) {
				JobInfo whole = found.job();
				JobInfo job = listed.get(whole.id());
				if (job != null && job.state() == state) {
					page.add(JobHeaders.describe(JobPage.withContent(job, whole.errors(), whole.payload()),
							found.headers(), job.expiresAt(), job.reason()));
				}
			}
		}
		return page.toList();
	}

	/** Redis orders running jobs by lease. They are few enough to be sorted here. */
	private List<String> runningIds(int offset, int limit) {
		Map<String, JobRecord> running = new HashMap<>();
		Page page;
		int seen = 0;
		do {
			page = byState(JobState.RUNNING, seen, Limits.MAX_BATCH, 0, 0);
			running.putAll(page.recordsById());
			seen += page.size();
		}
		while (page.size() == Limits.MAX_BATCH);
		return running.entrySet()
			.stream()
			.sorted(RUNNING_ORDER)
			.skip(offset)
			.limit(limit)
			.map(Map.Entry::getKey)
			.toList();
	}

	private Page byState(JobState state, int offset, int limit, int maxBytes, int payloadBytes) {
		return new Page(keyspace.run(LIST, queue,
				new Arguments().text(state.name()).number(offset).number(limit).number(maxBytes).number(payloadBytes)));
	}

	Page byId(List<String> ids, int payloadBytes) {
		Arguments arguments = new Arguments().number(Batches.MAX_BYTES).number(payloadBytes);
		ids.forEach(arguments::text);
		return new Page(keyspace.run(FIND, queue, arguments));
	}

}
