package dev.queuejob.actuate;

import dev.queuejob.support.Text;

import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** Ends a request with a 400 or a 404 and a message that names the cause. */
final class Refusal extends RuntimeException {

	private final int status;

	private Refusal(int status, String message) {
		super(message, null, false, false);
		this.status = status;
	}

	static Refusal badRequest(String message) {
		return new Refusal(WebEndpointResponse.STATUS_BAD_REQUEST, message);
	}

	static Refusal notFound(String what, String name) {
		return new Refusal(WebEndpointResponse.STATUS_NOT_FOUND, "There is no " + what + " " + quote(name) + ".");
	}

	static Refusal noJob(String queue, String id) {
		return notFound("job " + quote(id) + " in queue", queue);
	}

	static String quote(String text) {
		return "'" + Text.line(text, 255) + "'";
	}

	int status() {
		return status;
	}

}
