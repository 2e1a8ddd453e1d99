package dev.queuejob.store.redis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.store.Batches;
import dev.queuejob.support.Limits;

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
		return complete(byId(List.of(id))).stream().findFirst();
	}

	/** Leaves out a job that changes its state between two calls. */
	List<JobInfo> list(JobState state, int offset, int limit) {
		Page page = (state == JobState.RUNNING) ? byId(runningIds(offset, limit))
				: byState(state, offset, limit, Batches.MAX_BYTES);
		return complete(page).stream().filter((job) -> job.state() == state).toList();
	}

	/** Redis orders running jobs by lease. They are few enough to be sorted here. */
	private List<String> runningIds(int offset, int limit) {
		Map<String, JobRecord> running = new HashMap<>();
		Page page;
		int seen = 0;
		do {
			page = byState(JobState.RUNNING, seen, Limits.MAX_BATCH, 0);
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

	private List<JobInfo> complete(Page first) {
		List<JobInfo> jobs = new ArrayList<>(first.wholeJobs(queue));
		Page page = first;
		while (!page.remainingIds().isEmpty()) {
			page = byId(page.remainingIds());
			jobs.addAll(page.wholeJobs(queue));
		}
		return jobs;
	}

	private Page byState(JobState state, int offset, int limit, int maxBytes) {
		return new Page(keyspace.run(LIST, queue,
				new Arguments().text(state.name()).number(offset).number(limit).number(maxBytes)));
	}

	private Page byId(List<String> ids) {
		Arguments arguments = new Arguments().number(Batches.MAX_BYTES);
		ids.forEach(arguments::text);
		return new Page(keyspace.run(FIND, queue, arguments));
	}

}
