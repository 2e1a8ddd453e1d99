package dev.queuejob;

/**
 * An application event, published on the node that made a job a dead letter after that
 * was stored. A crash at that moment loses the event but not the dead letter.
 *
 * @param queue the name of the job's queue
 * @param id the job's id
 * @param attempts how many attempts it had
 * @param payload the stored payload as text
 * @param cause what ended it
 */
public record JobDeadEvent(String queue, String id, int attempts, String payload, Throwable cause) {
}
