package dev.queuejob.store.redis;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.StreamSupport;

import dev.queuejob.support.QueueSetupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisClusterServerCommands;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisServerCommands;

/**
 * What the masters' own settings mean for jobs. It reads them from INFO where it can,
 * because hosted services often forbid CONFIG.
 */
final class ServerSettings {

	private static final Logger logger = LoggerFactory.getLogger(ServerSettings.class);

	private final RedisConnectionFactory connections;

	private volatile boolean checked;

	ServerSettings(RedisConnectionFactory connections) {
		this.connections = connections;
	}

	/**
	 * Refuses a Redis that may evict jobs. Once one has passed, this costs nothing.
	 * @throws QueueSetupException with the fix
	 */
	void requireNoEviction() {
		if (checked) {
			return;
		}
		List<Properties> masters = ofMasters((master) -> master.info("memory"));
		for (Properties memory : masters) {
			String policy = memory.getProperty("maxmemory_policy");
			if (policy == null) {
				logger.warn("Redis does not tell its maxmemory-policy. Make sure that it is noeviction or a "
						+ "volatile-* policy, since the others can drop jobs.");
			}
			else if (policy.startsWith("allkeys-") && !"0".equals(memory.getProperty("maxmemory"))) {
				throw new QueueSetupException(
						"Redis has a memory limit and the maxmemory-policy " + policy + ", so it may drop jobs.",
						"Set maxmemory-policy to noeviction or to a volatile-* policy, or keep jobs in a Redis "
								+ "of their own and name its RedisConnectionFactory in queue.redis.connection-factory.");
			}
		}
		// A cluster that is still forming has no masters.
		checked = !masters.isEmpty();
	}

	/** Returns the weakest persistence among the masters. */
	Persistence persistence() {
		return ofMasters(ServerSettings::persistenceOf).stream()
			.min(Comparator.naturalOrder())
			.orElse(Persistence.UNKNOWN);
	}

	private static Persistence persistenceOf(Master master) {
		String appendOnly = master.info("persistence").getProperty("aof_enabled");
		if (!"0".equals(appendOnly)) {
			return (appendOnly != null) ? Persistence.AOF : Persistence.UNKNOWN;
		}
		String schedule = master.config("save").getProperty("save");
		if (schedule == null) {
			return Persistence.NO_AOF;
		}
		return schedule.isBlank() ? Persistence.NONE : Persistence.SNAPSHOTS;
	}

	private <T> List<T> ofMasters(Function<Master, T> question) {
		try (RedisConnection connection = connections.getConnection()) {
			if (!(connection instanceof RedisClusterConnection cluster)) {
				RedisServerCommands server = connection.serverCommands();
				return List.of(question.apply(new Master(server::info, server::getConfig)));
			}
			RedisClusterServerCommands servers = cluster.serverCommands();
			return StreamSupport.stream(cluster.clusterCommands().clusterGetNodes().spliterator(), false)
				.filter((node) -> node.isMaster() && !node.getSlotRange().getSlots().isEmpty())
				.map((node) -> question.apply(
						new Master((section) -> servers.info(node, section), (name) -> servers.getConfig(node, name))))
				.toList();
		}
	}

	/** What survives a restart, from least to most. */
	enum Persistence {

		NONE, UNKNOWN,

		/** There is no append-only file, and the server does not tell of snapshots. */
		NO_AOF,

		SNAPSHOTS, AOF;

		@Override
		public String toString() {
			return name().toLowerCase(Locale.ROOT).replace('_', '-');
		}

	}

	/** One master. What it forbids to be read is empty. */
	private record Master(Function<String, Properties> infoCommand, Function<String, Properties> configCommand) {

		Properties info(String section) {
			return ask(infoCommand, section);
		}

		Properties config(String name) {
			return ask(configCommand, name);
		}

		private static Properties ask(Function<String, Properties> command, String argument) {
			try {
				return command.apply(argument);
			}
			catch (DataAccessException ex) {
				if (Refusal.FORBIDDEN.isCauseOf(ex)) {
					return new Properties();
				}
				throw ex;
			}
		}

	}

}
