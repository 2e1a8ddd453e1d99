package dev.queuejob.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TenantKeys;
import dev.queuejob.internal.store.TenantRotation.TenantJob;
import dev.queuejob.internal.store.TenantSource;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** A queue's ready rows, tenant by tenant, within the transaction of one claim. */
final class TenantRows implements TenantSource {

	/** Each tenant costs two index probes, which is more than one job does. */
	private static final int TENANTS_AT_ONCE = 250;

	/** Without a lateral join, each tenant costs a statement to find and one to lock. */
	private static final int TENANTS_ONE_BY_ONE = 32;

	/** Reading this many index entries costs no more than a round trip. */
	private static final int ENTRIES_PER_PROBE = 32;

	private final SqlSession sql;

	private final Subscription subscription;

	private final ClaimCursor cursor;

	private final TenantAllowances allowances;

	private final boolean postgresql;

	private boolean queueIsPaused;

	private boolean hasPauses;

	private boolean sawTenants;

	private boolean mayHaveSkipped;

	TenantRows(SqlSession sql, Subscription subscription, ClaimCursor cursor) {
		this.sql = sql;
		this.subscription = subscription;
		this.cursor = cursor;
		this.allowances = new TenantAllowances(sql, subscription);
		this.postgresql = sql.dialect() == Dialect.POSTGRESQL;
	}

	/** Returns whether it has met a job that has a tenant. */
	boolean sawTenants() {
		return sawTenants;
	}

	/** Returns whether a tenant came up short without having been read from its top. */
	boolean mayHaveSkipped() {
		return mayHaveSkipped;
	}

	@Override
	public OptionalInt highestPriority(int atMost, int atLeast) {
		Parameters range = parameters().with("fromRank", -atMost)
			.with("toRank", -atLeast)
			.with("fromState", ReadyStates.before(atMost))
			.with("toState", ReadyStates.beyond(atLeast));
		return sql.first("highest-priority", range, (row, number) -> {
			queueIsPaused = row.getBoolean("paused");
			hasPauses = row.getString("first_pause") != null;
			IntStream.Builder priorities = IntStream.builder();
			if (row.getObject("first_rank") != null) {
				priorities.add(-row.getInt("first_rank"));
			}
			if (row.getString("first_state") != null) {
				priorities.add(ReadyStates.priorityOf(row.getString("first_state")));
			}
			return queueIsPaused ? OptionalInt.empty() : priorities.build().max();
		}).orElseThrow();
	}

	@Override
	public List<String> tenants(int priority, @Nullable String after, int limit) {
		if (queueIsPaused) {
			return List.of();
		}
		Set<String> states = new LinkedHashSet<>();
		if (after == null) {
			states.addAll(states("ready-without-tenant", parameters().with("rank", -priority)));
		}
		String from = (after == null || after.equals(TenantKeys.NONE)) ? null : ReadyStates.of(priority, after);
		while (states.size() < limit) {
			// PostgreSQL walks down the keys, and gives each tenant once.
			int most = postgresql ? limit - states.size() : ENTRIES_PER_PROBE;
			List<String> found = states("next-tenants",
					parameters().with("max", most)
						.with("fromState", (from == null || postgresql) ? ReadyStates.before(priority) : from)
						.with("toState", (from != null && postgresql) ? from : ReadyStates.beyond(priority)));
			states.addAll(found);
			sawTenants |= !found.isEmpty();
			if (found.size() < most) {
				break;
			}
			from = found.get(most - 1);
		}
		return states.stream().limit(limit).map(ReadyStates::tenantOf).toList();
	}

	private List<String> states(String statement, Parameters parameters) {
		return sql.query(statement, parameters, (row, number) -> row.getString(1));
	}

	@Override
	public List<Allowance> allowances(List<String> tenants) {
		Set<String> paused = hasPauses ? new TenantBacklogs(sql, subscription.queue()).pausedAmong(tenants) : Set.of();
		List<Allowance> limited = allowances.of(tenants);
		return IntStream.range(0, tenants.size())
			.mapToObj((i) -> paused.contains(tenants.get(i)) ? Allowance.NOTHING : limited.get(i))
			.toList();
	}

	@Override
	public int tenantsPerTake() {
		return postgresql ? TENANTS_AT_ONCE : TENANTS_ONE_BY_ONE;
	}

	@Override
	public Taken take(int priority, Map<String, Integer> quotas, long maxBytes) {
		List<Range> ranges = quotas.entrySet().stream().map((quota) -> {
			String state = ReadyStates.of(priority, quota.getKey());
			int rank = quota.getKey().equals(TenantKeys.NONE) ? -priority : 0;
			return new Range(quota.getKey(), state, rank, cursor.positionOf(priority, quota.getKey()),
					quota.getValue());
		}).toList();
		Receipt.Claimed claim = new Receipt.Claimed();
		Parameters parameters = cursor.withSpentClaims(parameters())
			.with("maxBytes", maxBytes)
			.with("claim", claim.number())
			.with("lease", Micros.of(subscription.lease()));
		Map<String, List<Delivery>> taken = (postgresql ? takeAtOnce(ranges, parameters, claim)
				: takeInSteps(ranges, parameters, claim, maxBytes))
			.stream()
			.sorted(Comparator.comparing(TenantJob::job, Claims.RUNNING_ORDER))
			.collect(Collectors.groupingBy(TenantJob::tenant, Collectors.mapping(TenantJob::job, Collectors.toList())));
		mayHaveSkipped |= cursor.advance(priority, quotas, taken);
		allowances.count(taken);
		return new Taken(taken, false);
	}

	private List<TenantJob> takeAtOnce(List<Range> ranges, Parameters parameters, Receipt.Claimed claim) {
		parameters.with("states", ranges.stream().map(Range::state).toArray(String[]::new))
			.with("ranks", ranges.stream().mapToInt(Range::rank).toArray())
			.with("fromAts", ranges.stream().mapToLong(Range::fromAt).toArray())
			.with("quotas", ranges.stream().mapToInt(Range::most).toArray());
		return sql.query("claim-of-tenants", parameters, (row, number) -> job(row, subscription.queue(), claim));
	}

	/** Reads the columns of a claimed job, and its state. */
	static TenantJob job(ResultSet row, String queue, Receipt.Claimed claim) throws SQLException {
		Delivery job = Rows.delivery(row, queue, claim);
		return new TenantJob(Receipt.of(job).priority(), ReadyStates.tenantOf(row.getString("state")), job);
	}

	private List<TenantJob> takeInSteps(List<Range> ranges, Parameters parameters, Receipt.Claimed claim,
			long maxBytes) {
		Map<String, String> tenantOfJob = new HashMap<>();
		long bytes = 0;
		for (int i = 0; i < ranges.size() && bytes < maxBytes; i++) {
			Range range = ranges.get(i);
			Parameters pick = parameters().with("state", range.state())
				.with("rank", range.rank())
				.with("fromAt", range.fromAt())
				.with("max", range.most());
			for (Claims.Candidate job : sql.pick("pick-of-tenant", pick, Claims.Candidate::of)) {
				if (bytes < maxBytes) {
					tenantOfJob.put(job.id(), range.tenant());
					bytes += job.bytes();
				}
			}
		}
		return Claims.start(sql, subscription.queue(), tenantOfJob.keySet(), parameters, claim)
			.stream()
			.map((job) -> new TenantJob(Receipt.of(job).priority(), Objects.requireNonNull(tenantOfJob.get(job.id())),
					job))
			.toList();
	}

	private Parameters parameters() {
		return sql.parameters().queue(subscription.queue());
	}

	/** The part of the index in which a tenant's next jobs are. */
	private record Range(String tenant, String state, int rank, long fromAt, int most) {
	}

}
