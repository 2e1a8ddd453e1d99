package dev.queuejob.store.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import dev.queuejob.store.NewJob;

/** Writes new jobs. Each batch is stored whole or not at all. */
final class Enqueues {

	private static final Script ENQUEUE = new Script("enqueue");

	private final Keyspace keyspace;

	Enqueues(Keyspace keyspace) {
		this.keyspace = keyspace;
	}

	List<String> add(List<NewJob> jobs) {
		return ByQueue.map(jobs, NewJob::queue, (job) -> job.payload().length, this::addBatch);
	}

	private List<String> addBatch(String queue, List<NewJob> jobs) {
		Arguments arguments = new Arguments();
		int first = 0;
		for (int end = 1; end <= jobs.size(); end++) {
			if (end == jobs.size() || !haveSameTerms(jobs.get(first), jobs.get(end))) {
				addGroup(arguments, jobs.subList(first, end));
				first = end;
			}
		}
		Reply standIns = keyspace.runAndWake(ENQUEUE, queue, arguments).array(0);
		List<String> ids = new ArrayList<>(jobs.size());
		int keyed = 0;
		for (NewJob job : jobs) {
			ids.add((job.key() != null) ? standIns.text(keyed++) : job.id());
		}
		return ids;
	}

	private static boolean haveSameTerms(NewJob one, NewJob other) {
		return one.priority() == other.priority() && one.due().equals(other.due())
				&& Objects.equals(one.key(), other.key()) && Objects.equals(one.orderKey(), other.orderKey());
	}

	private static void addGroup(Arguments arguments, List<NewJob> group) {
		NewJob terms = group.get(0);
		NewJob.Key key = terms.key();
		arguments.number(terms.priority())
			.duration(terms.due().delay())
			.time(terms.due().time())
			.text((key != null) ? key.value() : null)
			.flag(key != null && key.replaces())
			.text(terms.turnKey())
			.number(group.size());
		for (NewJob job : group) {
			arguments.text(job.id()).bytes(new Body(job.headers(), job.payload()).stored());
		}
	}

}
