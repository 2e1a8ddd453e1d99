package dev.queuejob.benchmarks;

import java.util.Map;

import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.api.sync.RedisCommands;

import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;

/**
 * The keys of the local Redis that have a name in them.
 *
 * @param name a prefix or, for Redisson, part of a hash tag
 */
record RedisSandbox(String name) implements Sandbox {

	static final String URL = "redis://127.0.0.1:6379";

	RedisSandbox() {
		this(Sandbox.uniqueName() + "r");
	}

	@Override
	public Map<String, String> properties() {
		return Map.of("queue.backend", "redis", "queue.namespace", name, "spring.data.redis.url", URL,
				"spring.autoconfigure.exclude", DataSourceAutoConfiguration.class.getName());
	}

	@Override
	public void close() {
		try (RedisClient client = RedisClient.create(URL)) {
			RedisCommands<String, String> redis = client.connect().sync();
			ScanArgs ours = ScanArgs.Builder.matches("*" + name + "*").limit(10_000);
			ScanCursor cursor = ScanCursor.INITIAL;
			while (!cursor.isFinished()) {
				KeyScanCursor<String> found = redis.scan(cursor, ours);
				if (!found.getKeys().isEmpty()) {
					// Not UNLINK, whose work in the background would slow the next trial.
					redis.del(found.getKeys().toArray(String[]::new));
				}
				cursor = found;
			}
		}
	}

}
