package dev.queuejob.autoconfigure;

import java.util.stream.Stream;

import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobState;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.RedisBackend;
import dev.queuejob.testing.RedisProcess;
import dev.queuejob.testing.Script;
import org.junit.jupiter.api.Test;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisConnectionUtils;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.util.ClassUtils;

import static org.assertj.core.api.Assertions.assertThat;

/** The {@code redis} backend in an application. */
class RedisWiringTests extends BackendTest {

	RedisWiringTests() {
		super(RedisBackend::standalone);
	}

	/** Has every auto-configuration of ours, as an application would. */
	private ApplicationContextRunner application() {
		Stream<Class<?>> ours = ImportCandidates.load(AutoConfiguration.class, null)
			.getCandidates()
			.stream()
			.filter((candidate) -> candidate.startsWith("dev.queuejob."))
			.map((candidate) -> ClassUtils.resolveClassName(candidate, null));
		return new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations
				.of(Stream.concat(ours, Stream.of(DataRedisAutoConfiguration.class)).toArray(Class<?>[]::new)))
			.withInitializer((context) -> TestPropertyValues.of(backend().properties()).applyTo(context))
			.withPropertyValues("test.queue=" + name);
	}

	@Test
	void runsJobsWithoutJdbcAndAddsNoRedisBeans() {
		application()
			.withClassLoader(new FilteredClassLoader("org.springframework.jdbc", "org.springframework.boot.jdbc",
					"org.springframework.orm", "jakarta.persistence", "org.hibernate", "liquibase", "javax.sql"))
			.withBean(Script.Handler.class, () -> new Script.Handler((payload, job) -> job.id()))
			.run((context) -> {
				JobQueue<String> queue = context.getBean(JobQueues.class).get(name, String.class);
				awaitState(queue, queue.enqueue("a"), JobState.SUCCEEDED);
				assertThat(context).hasSingleBean(RedisConnectionFactory.class);
				assertThat(context.getBeanNamesForType(RedisTemplate.class)).containsOnly("redisTemplate",
						"stringRedisTemplate");
			});
	}

	@Test
	void staysOutOfTheApplicationsMulti() {
		application().run((context) -> {
			RedisConnectionFactory connections = context.getBean(RedisConnectionFactory.class);
			RedisConnection bound = RedisConnectionUtils.bindConnection(connections);
			try {
				bound.multi();
				JobQueue<String> queue = context.getBean(JobQueues.class).get(name, String.class);
				assertThat(queue.find(queue.enqueue("a"))).isPresent();
				assertThat(bound.exec()).isNullOrEmpty();
			}
			finally {
				RedisConnectionUtils.unbindConnection(connections);
			}
		});
	}

	@Test
	void asksWhichOfTwoRedisServersIsForJobs() {
		RedisProcess cache = closeLater(RedisProcess.server("maxmemory 10mb", "maxmemory-policy allkeys-lru")).start();
		RedisProcess jobs = closeLater(RedisProcess.server()).start();
		ApplicationContextRunner application = application()
			.withBean("cache", LettuceConnectionFactory.class,
					() -> new LettuceConnectionFactory("127.0.0.1", cache.port()))
			.withBean("jobs", LettuceConnectionFactory.class,
					() -> new LettuceConnectionFactory("127.0.0.1", jobs.port()));
		application.run((context) -> assertThat(context).getFailure()
			.rootCause()
			.hasMessageContaining("Set queue.redis.connection-factory to one of [cache, jobs]"));
		application.withPropertyValues("queue.redis.connection-factory=jobs")
			.run((context) -> context.getBean(JobQueues.class).get(name, String.class).enqueue("a"));
		assertThat(cache.cli("dbsize")).isEqualTo("0");
		assertThat(jobs.cli("dbsize")).isNotEqualTo("0");
	}

}
