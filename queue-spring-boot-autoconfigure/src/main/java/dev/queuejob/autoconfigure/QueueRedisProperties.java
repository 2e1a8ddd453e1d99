package dev.queuejob.autoconfigure;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The properties of the {@code redis} backend.
 *
 * @param connectionFactory Name of the RedisConnectionFactory bean whose Redis holds the
 * jobs. When unset, the only or primary one.
 */
@ConfigurationProperties("queue.redis")
public record QueueRedisProperties(@Nullable String connectionFactory) {
}
