/**
 * Measures Queue beside its peers, each in a process of its own against the same server.
 */
@NullMarked
package dev.queuejob.benchmarks;

import org.jspecify.annotations.NullMarked;
