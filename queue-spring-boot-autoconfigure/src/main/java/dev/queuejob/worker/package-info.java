/**
 * Runs jobs, the same way on every backend. {@link dev.queuejob.worker.Workers} starts
 * one {@code Worker} for each store. Its {@code Dispatcher} claims jobs into each queue's
 * {@code Lane}, whose threads take them through an {@code Execution}; the {@code Settler}
 * writes the outcomes, and the {@code Heartbeat} keeps the claims alive until then. Not
 * for applications.
 */
@NullMarked
package dev.queuejob.worker;

import org.jspecify.annotations.NullMarked;
