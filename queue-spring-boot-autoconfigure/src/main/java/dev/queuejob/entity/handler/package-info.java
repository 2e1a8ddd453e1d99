/**
 * Calls an {@link dev.queuejob.entity.EntityQueue} method with ids or with entities. Not
 * for applications.
 */
@NullMarked
package dev.queuejob.entity.handler;

import org.jspecify.annotations.NullMarked;
