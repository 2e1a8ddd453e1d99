package dev.queuejob.internal.worker;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Trimmable;
import dev.queuejob.internal.support.Loop;

/**
 * Trims the history of finished jobs: every second for queues that have been busy, and
 * for the quiet ones in rotation, so that an idle node's calls do not grow with its
 * queues.
 */
final class Pruner {

	private static final Duration INTERVAL = Duration.ofSeconds(1);

	private final JobStore store;

	private final Map<String, RetentionRule> rules;

	private final List<QueueRunner> queueRunners;

	private final long[] finishedAtLastTrim;

	private final Loop loop;

	private int turn;

	Pruner(JobStore store, List<QueueBinding> queues, List<QueueRunner> queueRunners) {
		this.store = store;
		this.rules = queues.stream()
			.collect(Collectors.toMap(QueueBinding::name, (queue) -> queue.policy().retention()));
		this.queueRunners = queueRunners;
		this.finishedAtLastTrim = new long[queueRunners.size()];
		this.loop = new Loop("queue-pruner-" + store.backend(), "trim finished jobs in " + store.backend(), this::step);
	}

	Loop loop() {
		return loop;
	}

	private Duration step() {
		Trimmable history = store.abilities().trimming().orElse(null);
		if (history == null) {
			return Loop.UNTIL_WOKEN;
		}
		// Every other step is the turn of no queue.
		turn = (turn + 1) % (2 * queueRunners.size());
		for (int i = 0; i < queueRunners.size(); i++) {
			String queue = queueRunners.get(i).queue();
			RetentionRule rule = Objects.requireNonNull(rules.get(queue));
			long finished = queueRunners.get(i).finished();
			if (2 * i == turn || finished - finishedAtLastTrim[i] > rule.maxJobs() / 10) {
				history.trim(queue, rule);
				finishedAtLastTrim[i] = finished;
			}
		}
		return INTERVAL;
	}

}
