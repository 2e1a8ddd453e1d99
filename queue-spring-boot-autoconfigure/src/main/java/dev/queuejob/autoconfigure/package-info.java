/**
 * Reads the {@code queue.*} properties and puts the pieces together. This is the only
 * package that knows every backend. Not for applications.
 */
@NullMarked
package dev.queuejob.autoconfigure;

import org.jspecify.annotations.NullMarked;
