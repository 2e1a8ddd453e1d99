package dev.queuejob;

import org.jspecify.annotations.Nullable;

/** Thrown by a handler to make its job a dead letter without further attempts. */
public class PermanentJobException extends RuntimeException {

	public PermanentJobException(String message) {
		super(message);
	}

	public PermanentJobException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
