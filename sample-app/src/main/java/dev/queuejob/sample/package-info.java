/**
 * A small photo-sharing service that runs its slow and unreliable work as jobs.
 */
@NullMarked
package dev.queuejob.sample;

import org.jspecify.annotations.NullMarked;
