package dev.queuejob.internal.timer;

import java.time.Instant;
import java.util.Map;

import dev.queuejob.internal.store.RecordSnapshot;
import dev.queuejob.internal.store.StoredRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a timer changes. It is asked again after a lost race, so a rule must not
 * act on its own answer.
 */
@FunctionalInterface
public interface TimerRule {

	/** Returns the change to make, or {@code null} for none. */
	@Nullable Change apply(RecordSnapshot seen);

	/**
	 * What to store in one step, and only if the timer is still as it was seen.
	 *
	 * @param timer its new state
	 * @param tickAt if set, its last job is a new one to enqueue, which was due then
	 * @param tickHeaders that job's headers
	 */
	record Change(StoredRecord timer, @Nullable Instant tickAt, Map<String, String> tickHeaders) {

		public Change(StoredRecord timer, @Nullable Instant tickAt) {
			this(timer, tickAt, Map.of());
		}

	}

}
