package dev.queuejob.store;

import java.util.Map;

import dev.queuejob.JobState;

/**
 * A queue as a store sees it.
 *
 * @param counts its jobs by state, without the states that the store cannot count
 * @param paused whether it is paused
 */
public record QueueStatus(Map<JobState, Long> counts, boolean paused) {
}
