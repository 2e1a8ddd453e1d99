package dev.queuejob.store;

/**
 * A claimed job with its outcome.
 *
 * @param delivery the claim
 * @param outcome what becomes of the job
 */
public record Settlement(Delivery delivery, Outcome outcome) {
}
