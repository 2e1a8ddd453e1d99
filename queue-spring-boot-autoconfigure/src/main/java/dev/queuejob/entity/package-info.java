/**
 * An application's own JPA table as a queue. An entity holds an
 * {@link dev.queuejob.entity.EntityJob}, and saving the entity is the enqueue.
 */
@NullMarked
package dev.queuejob.entity;

import org.jspecify.annotations.NullMarked;
