package dev.queuejob.actuate;

import java.util.regex.Pattern;

import dev.queuejob.support.Text;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.lang.Contract;
import org.springframework.util.StringUtils;

/** Whether a request may see the text that jobs carry, which may hold secrets. */
enum Disclosure {

	SHOWN, HIDDEN;

	/** The message in a stored stack trace: it follows the class, on the same line. */
	private static final Pattern MESSAGE = Pattern.compile("^(?!\\tat )((?:Caused by: )?+[^:\\n]*+: ).*",
			Pattern.MULTILINE | Pattern.UNIX_LINES);

	/** Masks the text unless it may be shown, or there is none. */
	@Contract("!null -> !null")
	@Nullable String text(@Nullable String text) {
		return (this == SHOWN || !StringUtils.hasLength(text)) ? text : SanitizableData.SANITIZED_VALUE;
	}

	/** Keeps the classes and frames, and masks the messages. */
	String stackTrace(String trace) {
		return (this == SHOWN) ? trace : MESSAGE.matcher(trace).replaceAll("$1" + SanitizableData.SANITIZED_VALUE);
	}

	/** Describes a store's failure, whose message may quote an address or a row. */
	String failure(Throwable failure) {
		Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
		return (this == SHOWN) ? Text.line(cause.toString(), 500) : cause.getClass().getName();
	}

}
