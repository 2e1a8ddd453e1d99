package dev.queuejob.autoconfigure;

import java.util.function.Supplier;

import dev.queuejob.store.JobStore;

/**
 * A backend that the application has a client for. Each backend's auto-configuration
 * declares one.
 *
 * @param backend which one
 * @param store gives its store, which is created only if a queue uses it
 */
record AvailableBackend(Backend backend, Supplier<? extends JobStore> store) {
}
