package dev.queuejob;

import java.time.Instant;

import dev.queuejob.QueueScheduled.Scope;
import org.jspecify.annotations.Nullable;

/**
 * A timer as it was when it was read.
 *
 * @param name its name
 * @param queue the queue that its ticks go to
 * @param annotated whether it comes from {@link QueueScheduled} rather than from
 * {@link JobTimers#schedule}
 * @param scope where a tick runs
 * @param schedule when it ticks
 * @param lastRunAt the time of the last tick that was enqueued
 * @param lastJobId the id of that tick's job
 * @param nextRunAt the time of the next tick; {@code null} if there is none, or while a
 * fixed delay waits for a run to end
 */
public record TimerInfo(String name, String queue, boolean annotated, Scope scope, TimerSchedule schedule,
		@Nullable Instant lastRunAt, @Nullable String lastJobId, @Nullable Instant nextRunAt) {

}
