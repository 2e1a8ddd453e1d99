package dev.queuejob.store.redis;

import java.util.regex.Pattern;

import org.springframework.dao.DataAccessException;

/** The errors from Redis that have an answer other than failing. */
enum Refusal {

	/** A restart or a failover has emptied the script cache. */
	UNKNOWN_SCRIPT("NOSCRIPT"),

	/** A queue's keys are on their way to another master. */
	SLOT_MOVING("TRYAGAIN"),

	/** The keys belong to different slots. */
	ACROSS_SLOTS("(ERR )?CROSSSLOT"),

	/** The command is not for this user, or has been renamed or disabled. */
	FORBIDDEN("NOPERM|ERR (unknown|unsupported) (sub)?command");

	private final Pattern beginning;

	Refusal(String beginning) {
		this.beginning = Pattern.compile(beginning, Pattern.CASE_INSENSITIVE);
	}

	boolean isCauseOf(DataAccessException failure) {
		return beginning.matcher(String.valueOf(failure.getMostSpecificCause().getMessage())).lookingAt();
	}

}
