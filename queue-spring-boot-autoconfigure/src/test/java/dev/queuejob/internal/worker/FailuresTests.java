package dev.queuejob.internal.worker;

import java.util.stream.Stream;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/** Which frames of a failure are stored. */
class FailuresTests {

	private static Stream<String> storedFramesOf(String... classes) {
		Exception failure = new IllegalStateException();
		failure.setStackTrace(Stream.of(classes)
			.map((type) -> new StackTraceElement(type, "run", null, -1))
			.toArray(StackTraceElement[]::new));
		return Failures.stackTrace(failure).lines().skip(1).map((line) -> line.replaceAll("\tat |\\.run.*", ""));
	}

	@Test
	void theWorkersFramesBelowTheApplicationsAreLeftOut() {
		assertThat(storedFramesOf("java.util.List", "dev.queuejob.internal.Client", "shop.Mails", "jdk.Reflection",
				"dev.queuejob.internal.Worker", "java.lang.Thread"))
			.containsExactly("java.util.List", "dev.queuejob.internal.Client", "shop.Mails");
	}

	@Test
	void aFailureOfQueuesOwnKeepsAllItsFrames() {
		assertThat(storedFramesOf("dev.queuejob.internal.Worker", "java.lang.Thread")).hasSize(2);
	}

}
