package dev.queuejob.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import dev.queuejob.store.Delivery;

/** The jobs that a worker has claimed and whose outcome is not yet stored. */
final class Holdings {

	private final Set<ClaimedJob> jobs = ConcurrentHashMap.newKeySet();

	private final Quarantine quarantine;

	Holdings(Quarantine quarantine) {
		this.quarantine = quarantine;
	}

	List<ClaimedJob> add(List<Delivery> deliveries) {
		long now = System.nanoTime();
		List<ClaimedJob> claimed = new ArrayList<>(deliveries.size());
		for (Delivery delivery : deliveries) {
			claimed.add(new ClaimedJob(delivery, now));
		}
		jobs.addAll(claimed);
		return claimed;
	}

	Quarantine quarantine() {
		return quarantine;
	}

	void remove(ClaimedJob job) {
		jobs.remove(job);
		quarantine.leave(job);
	}

	Stream<ClaimedJob> stream() {
		return jobs.stream();
	}

	Stream<Run> runs() {
		return jobs.stream().map(ClaimedJob::run).filter(Objects::nonNull);
	}

	int size() {
		return jobs.size();
	}

}
