package dev.queuejob.internal.store.redis;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

import dev.queuejob.CancelResult;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.DeadLetterBatches;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

/** What an application changes in the stored jobs of one queue. */
final class JobChanges {

	private static final Script AMEND = new Script("amend");

	private static final Script CANCEL = new Script("cancel");

	private static final Script RETRY = new Script("retry");

	private static final Script RUN_NOW = new Script("runnow");

	private static final Script ERASE = new Script("erase");

	private static final Script DEAD_LETTERS = new Script("deadletters");

	private static final Script SWEEP = new Script("journal/sweep");

	/** The script's letter for a job that it changed, which it leaves off the end. */
	private static final char CHANGED = 'Y';

	private static final char ASKED_TO_STOP = 'S';

	private static final char UNKNOWN = 'U';

	/** The script had done enough for one run before it came to the job. */
	private static final char POSTPONED = 'P';

	private static final Set<JobState> ANY_STATE = Set.of(JobState.values());

	private final Keyspace keyspace;

	private final String queue;

	JobChanges(Keyspace keyspace, String queue) {
		this.keyspace = keyspace;
		this.queue = queue;
	}

	/** Begins with the id by which {@code shared/once.lua} knows a repeat of the call. */
	static Arguments once() {
		return new Arguments().text(JobIds.next());
	}

	CancelResult cancel(String id) {
		return switch (run(JobAction.CANCEL, ANY_STATE, List.of(id)).charAt(0)) {
			case CHANGED -> CancelResult.CANCELLED;
			case ASKED_TO_STOP -> CancelResult.STOP_REQUESTED;
			case UNKNOWN -> CancelResult.NOT_FOUND;
			default -> CancelResult.ALREADY_FINISHED;
		};
	}

	/** Gives a waiting job another priority or due time. */
	boolean amend(String id, @Nullable Integer priority, @Nullable Instant dueAt) {
		return keyspace.runAndWake(AMEND, queue, once().text(id).number(priority).time(dueAt)).flag(0);
	}

	/** Returns the ids of the jobs that it changed. */
	List<String> apply(JobAction action, Set<JobState> states, List<String> ids) {
		List<String> changed = new ArrayList<>();
		List<String> left = ids.stream().distinct().toList();
		while (!left.isEmpty()) {
			String answers = run(action, states, left);
			List<String> postponed = new ArrayList<>();
			for (int i = 0; i < left.size(); i++) {
				char answer = answers.charAt(i);
				if (answer == CHANGED || answer == ASKED_TO_STOP) {
					changed.add(left.get(i));
				}
				else if (answer == POSTPONED) {
					postponed.add(left.get(i));
				}
			}
			left = postponed;
		}
		sweepJournalsAfter(action);
		return changed;
	}

	/** Does what {@link DeadLetterBatches#changeOldest} does. */
	int applyToOldestDead(JobAction action, Instant diedBy) {
		long changed = keyspace.runAndWake(DEAD_LETTERS, queue, once().text(action.name()).time(diedBy)).number(0);
		if (changed < Limits.MAX_BATCH) {
			sweepJournalsAfter(action);
		}
		return (int) changed;
	}

	private void sweepJournalsAfter(JobAction action) {
		boolean journalsLeft = action == JobAction.DELETE;
		while (journalsLeft) {
			journalsLeft = keyspace.run(SWEEP, queue, new Arguments()).flag(0);
		}
	}

	/** Returns a letter for each id. */
	private String run(JobAction action, Set<JobState> states, List<String> ids) {
		Arguments arguments = once().text(states.toString());
		ids.forEach(arguments::text);
		Script script = switch (action) {
			case CANCEL -> CANCEL;
			case RETRY -> RETRY;
			case RUN_NOW -> RUN_NOW;
			case DELETE -> ERASE;
		};
		String answers = keyspace.runAndWake(script, queue, arguments).text(0);
		return answers + String.valueOf(CHANGED).repeat(ids.size() - answers.length());
	}

}
