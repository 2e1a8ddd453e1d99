package dev.queuejob.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.Claim;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TenantKeys;
import dev.queuejob.internal.store.TenantRotation;
import dev.queuejob.internal.store.TenantRotation.TenantJob;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.RowMapper;

/** Turns ready rows into running ones, within a queue's cluster-wide limits. */
final class Claims {

	static final Comparator<Delivery> RUNNING_ORDER = Comparator
		.<Delivery>comparingInt((delivery) -> -Receipt.of(delivery).priority())
		.thenComparing(Delivery::dueAt)
		.thenComparing(Delivery::id);

	private final SqlSession sql;

	private final Subscription subscription;

	private final String queue;

	private final ClaimCursor cursor;

	private final TenantRotation rotation;

	private boolean lookAgain;

	private @Nullable Duration againIn;

	Claims(SqlSession sql, Subscription subscription, ClaimCursor cursor, TenantRotation rotation) {
		this.cursor = cursor;
		this.sql = sql;
		this.subscription = subscription;
		this.queue = subscription.queue();
		this.rotation = rotation;
	}

	Claim claim(int maxJobs, int maxBytes) {
		Claim claim = new ClusterLimits(sql, subscription).claim(maxJobs, maxBytes,
				(allowed) -> take(allowed, maxBytes));
		return new Claim(claim.deliveries(), (lookAgain && claim.moreIn() == null) ? Duration.ZERO : claim.moreIn(),
				againIn);
	}

	private List<Delivery> take(int allowed, int maxBytes) {
		boolean hasTenants = subscription.perTenant().isAny() || cursor.expectsTenants();
		return (hasTenants ? Optional.<List<Delivery>>empty() : takeUnlessTenants(allowed, maxBytes))
			.or(() -> takeAllIfFew(allowed, maxBytes))
			.orElseGet(() -> sql.atomically(() -> takeInTurns(allowed, maxBytes)));
	}

	/** A worker that keeps up finds few jobs, and PostgreSQL gives those in one call. */
	private Optional<List<Delivery>> takeAllIfFew(int allowed, int maxBytes) {
		if (sql.dialect() != Dialect.POSTGRESQL || subscription.perTenant().isAny() || cursor.hasTenantBacklog()) {
			return Optional.empty();
		}
		Receipt.Claimed claim = new Receipt.Claimed();
		return sql
			.extract("claim-all-if-few", describe(cursor.withSpentClaims(sql.parameters()), claim, allowed, maxBytes),
					unlessTenants((row, number) -> TenantRows.job(row, queue, claim)))
			.map((jobs) -> {
				if (!jobs.isEmpty()) {
					cursor.tookAll(jobs.stream().anyMatch((job) -> !job.tenant().equals(TenantKeys.NONE)));
				}
				return rotation.inTurns(
						jobs.stream().sorted(Comparator.comparing(TenantJob::job, RUNNING_ORDER)).toList(),
						Comparator.reverseOrder());
			});
	}

	private Parameters describe(Parameters parameters, Receipt.Claimed claim, int maxJobs, int maxBytes) {
		return parameters.queue(queue)
			.with("max", maxJobs)
			.with("maxBytes", maxBytes)
			.with("claim", claim.number())
			.with("lease", Micros.of(subscription.lease()));
	}

	private List<Delivery> takeInTurns(int allowed, int maxBytes) {
		cursor.beginTurns();
		TenantRows rows = new TenantRows(sql, subscription, cursor);
		Claim claim = rotation.claim(rows, allowed, maxBytes);
		cursor.endTurns(rows.sawTenants(), claim.moreIn() != null);
		lookAgain = rows.mayHaveSkipped() || (claim.moreIn() != null && claim.deliveries().size() < allowed);
		againIn = claim.againIn();
		return claim.deliveries();
	}

	/**
	 * The claim's own statement tells whether tenants have ready jobs, and then takes
	 * none.
	 */
	private Optional<List<Delivery>> takeUnlessTenants(int allowed, int maxBytes) {
		int maxJobs = cursor.likelyToFit(allowed, maxBytes);
		Receipt.Claimed claim = new Receipt.Claimed();
		Parameters parameters = describe(cursor.describe(sql.parameters()), claim, maxJobs, maxBytes);
		Optional<List<Delivery>> taken = (sql.dialect() == Dialect.POSTGRESQL)
				? sql.extract("claim", parameters, unlessTenants((row, number) -> Rows.delivery(row, queue, claim)))
				: sql.atomically(() -> takeInSteps(parameters, claim, maxBytes));
		return taken.map((unsorted) -> {
			List<Delivery> deliveries = unsorted.stream().sorted(RUNNING_ORDER).toList();
			boolean skipped = cursor.advance(deliveries, maxJobs);
			if (skipped && deliveries.isEmpty()) {
				return take(allowed, maxBytes);
			}
			againIn = skipped ? cursor.untilTop() : null;
			lookAgain = deliveries.size() == maxJobs && maxJobs < allowed;
			return deliveries;
		});
	}

	/** For databases whose updates return no rows. */
	private Optional<List<Delivery>> takeInSteps(Parameters parameters, Receipt.Claimed claim, int maxBytes) {
		return pickUnlessTenants(parameters).map((candidates) -> start(sql, queue,
				Batches.of(candidates, Candidate::bytes, maxBytes)
					.stream()
					.limit(1)
					.flatMap(List::stream)
					.map(Candidate::id)
					.toList(),
				parameters, claim));
	}

	private Optional<List<Candidate>> pickUnlessTenants(Parameters parameters) {
		if (sql.dialect() != Dialect.H2) {
			return sql.extract("pick-ready", parameters, unlessTenants(Candidate::of));
		}
		return sql.first("first-tenant", parameters, (row, number) -> true).isPresent() ? Optional.empty()
				: Optional.of(sql.pick("pick-ready", parameters, Candidate::of));
	}

	/** A row of nulls stands for jobs whose tenants must take turns, and comes last. */
	private static <T> ResultSetExtractor<Optional<List<T>>> unlessTenants(RowMapper<T> mapper) {
		return (rows) -> {
			List<T> jobs = new ArrayList<>();
			while (rows.next()) {
				if (rows.getString(1) == null) {
					return jobs.isEmpty() ? Optional.empty() : Optional.of(jobs);
				}
				jobs.add(mapper.mapRow(rows, jobs.size()));
			}
			return Optional.of(jobs);
		};
	}

	/** Gives locked rows to a claim, whose number and lease are among the parameters. */
	static List<Delivery> start(SqlSession sql, String queue, Collection<String> ids, Parameters parameters,
			Receipt.Claimed claim) {
		if (ids.isEmpty()) {
			return List.of();
		}
		sql.update("start-jobs", parameters.ids(ids));
		return sql.query("read-deliveries", parameters, (row, number) -> Rows.delivery(row, queue, claim));
	}

	record Candidate(String id, int bytes) {

		static Candidate of(ResultSet row, int number) throws SQLException {
			return new Candidate(row.getString(1), row.getInt(2));
		}

	}

}
