package dev.queuejob.store.redis;

import java.time.Duration;

import dev.queuejob.support.Loop;
import io.lettuce.core.RedisLoadingException;
import org.junit.jupiter.api.Test;

import org.springframework.data.redis.RedisSystemException;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** The grace that leases get after an outage. */
class SilencesTests {

	@Test
	void anOutageCountsWhenItEndsInARefusal() {
		Silences silences = new Silences();
		assertThatThrownBy(() -> silences.watch(() -> {
			Loop.pause(Duration.ofSeconds(2).toNanos());
			throw new RedisSystemException("Error in execution", new RedisLoadingException("LOADING"));
		})).isInstanceOf(RedisSystemException.class);

		long answeredAfter = System.nanoTime();
		assertThat(silences.watch(() -> "answer")).isEqualTo("answer");
		assertThat(silences.graceLeft().plusNanos(System.nanoTime() - answeredAfter))
			.isGreaterThanOrEqualTo(Duration.ofSeconds(2));
	}

}
