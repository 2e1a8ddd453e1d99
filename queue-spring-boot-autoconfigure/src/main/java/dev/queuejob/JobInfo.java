package dev.queuejob;

import java.time.Instant;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * A job as it was when it was read.
 *
 * @param id the job's id
 * @param queue the name of its queue
 * @param state where it is in its life
 * @param attempt the number of its current or last attempt, or 0 before the first
 * @param priority from -1000 to 1000
 * @param enqueuedAt when it was added
 * @param scheduledAt when its next, current or last attempt is or was due
 * @param startedAt when a worker last took it
 * @param finishedAt when it succeeded, died or was cancelled
 * @param key its unique key or replace key
 * @param orderKey the key under which it waits its turn: its order key, or else its
 * replace key
 * @param progress what its handler last reported
 * @param errors its most recent failures, latest first
 * @param payload the stored payload as text: JSON, unless a {@link PayloadCodec} says
 * otherwise
 */
public record JobInfo(String id, String queue, JobState state, int attempt, int priority, Instant enqueuedAt,
		Instant scheduledAt, @Nullable Instant startedAt, @Nullable Instant finishedAt, @Nullable String key,
		@Nullable String orderKey, @Nullable JobProgress progress, List<JobError> errors, String payload) {
}
