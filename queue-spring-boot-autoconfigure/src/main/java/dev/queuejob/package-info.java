/**
 * What applications use. Annotate a method with {@link dev.queuejob.QueueJob} to handle a
 * queue, and inject a {@link dev.queuejob.JobQueue} to add jobs to it and manage them.
 */
@NullMarked
package dev.queuejob;

import org.jspecify.annotations.NullMarked;
