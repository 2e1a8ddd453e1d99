package dev.queuejob.actuate;

import java.io.IOException;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class DisclosureTests {

	@Test
	void aHiddenStackTraceKeepsOnlyClassesAndFrames() {
		assertThat(Disclosure.HIDDEN.stackTrace("""
				com.example.Shop$Closed: card: 4242
				\tat com.example.Shop.pay(Shop.java:7)
				password hunter2
				token: abc
				Caused by: java.io.EOFException""")).isEqualTo("""
				com.example.Shop$Closed: ******
				\tat com.example.Shop.pay(Shop.java:7)
				******
				******
				Caused by: java.io.EOFException""");
	}

	@Test
	void aHiddenFailureOfAStoreKeepsOnlyItsClass() {
		assertThat(Disclosure.HIDDEN.failure(new IllegalStateException(new IOException("redis://ops:hunter2@cache"))))
			.isEqualTo("java.io.IOException");
	}

}
