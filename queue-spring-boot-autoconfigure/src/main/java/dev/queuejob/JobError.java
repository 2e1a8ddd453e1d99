package dev.queuejob;

import java.time.Instant;

/**
 * One failure of a job. Long text is cut.
 *
 * @param attempt the attempt that failed
 * @param at when it failed
 * @param type the name of the exception's class
 * @param message the exception's message, or an empty string
 * @param stackTrace the stack trace with its causes, without the frames of Queue's worker
 */
public record JobError(int attempt, Instant at, String type, String message, String stackTrace) {
}
