package dev.queuejob;

/**
 * How far a handler has come.
 *
 * @param percent from 0 to 100
 * @param message what it is doing, or an empty string
 */
public record JobProgress(int percent, String message) {
}
