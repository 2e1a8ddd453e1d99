package dev.queuejob.internal.store;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose jobs a node's claims on one queue take. Within a priority it goes round
 * the tenants in the order of their keys, and remembers only where it stopped. So an idle
 * tenant saves up nothing, and new tenants, whose keys fall anywhere on the ring, cannot
 * keep it from coming round to an old one.
 */
public final class TenantRotation {

	private final TenantCursors cursors;

	/**
	 * The priority of the last job. Asking only for higher ones is cheaper for a store.
	 */
	private int usualPriority;

	private long bytesPerJob = 1;

	/**
	 * Creates a rotation.
	 * @param repeatable whether to begin at the first tenant. Nodes begin at random, so
	 * that they do not all ask for the same tenants' jobs.
	 */
	public TenantRotation(boolean repeatable) {
		this.cursors = new TenantCursors(repeatable ? null : TenantKeys.of(UUID.randomUUID().toString()));
	}

	/** Does what {@link JobFeed#claim} does, with the tenants' jobs interleaved. */
	public synchronized Claim claim(TenantSource source, int maxJobs, int maxBytes) {
		cursors.rewind();
		// A store that runs out of bytes leaves out the last tenants, so ask for what
		// fits.
		Selection selection = new Selection(source, (int) Math.min(maxJobs, maxBytes / bytesPerJob + 1), maxBytes);
		OptionalInt priority = nextPriority(source, Limits.MAX_PRIORITY);
		while (priority.isPresent()) {
			selection.serve(priority.getAsInt());
			priority = selection.isFull() ? OptionalInt.empty() : nextPriority(source, priority.getAsInt() - 1);
		}
		bytesPerJob = 1 + selection.bytes / Math.max(1, selection.jobs.size());
		return new Claim(selection.jobs, selection.isFull() ? Duration.ZERO : null, selection.permitIn);
	}

	/**
	 * Interleaves the jobs of a claim that has taken all ready jobs, and so has had no
	 * need to deal turns.
	 * @param jobs each tenant's in their order
	 * @param keyOrder the order in which the store's {@link TenantSource} gives tenants
	 */
	public synchronized List<Delivery> inTurns(List<TenantJob> jobs, Comparator<String> keyOrder) {
		cursors.rewind();
		Comparator<String> ringOrder = Comparator.comparing((String key) -> !key.equals(TenantKeys.NONE))
			.thenComparing(keyOrder);
		Map<Integer, Map<String, List<Delivery>>> byPriority = new TreeMap<>(Comparator.reverseOrder());
		for (TenantJob taken : jobs) {
			byPriority.computeIfAbsent(taken.priority(), (priority) -> new TreeMap<>(ringOrder))
				.computeIfAbsent(taken.tenant(), (tenant) -> new ArrayList<>())
				.add(taken.job());
		}
		List<Delivery> inTurns = new ArrayList<>(jobs.size());
		byPriority.forEach((priority, byTenant) -> {
			String cursor = cursors.of(priority);
			List<Share> shares = new ArrayList<>(byTenant.size());
			int passed = 0;
			for (Map.Entry<String, List<Delivery>> share : byTenant.entrySet()) {
				shares.add(new Share(share.getKey(), share.getValue()));
				passed += (cursor != null && ringOrder.compare(share.getKey(), cursor) <= 0) ? 1 : 0;
			}
			Collections.rotate(shares, -passed);
			interleave(priority, shares, true, inTurns::add);
		});
		return inTurns;
	}

	/** Hears of a stored outcome, and gives back the turn of a job that never started. */
	public void settled(Settlement settlement) {
		if (!settlement.started() && settlement.transition().equals(Transition.HAND_BACK)) {
			cursors.handedBack(settlement.delivery());
		}
	}

	private OptionalInt nextPriority(TenantSource source, int atMost) {
		return (usualPriority <= atMost)
				? OptionalInt.of(source.highestPriority(atMost, usualPriority + 1).orElse(usualPriority))
				: source.highestPriority(atMost, -Limits.MAX_PRIORITY);
	}

	/** Deals jobs out one at a time, for as long as any tenant may have another. */
	private static Map<String, Integer> quotas(List<TenantRing.Member> members, int jobs) {
		Map<String, Integer> quotas = new LinkedHashMap<>();
		List<TenantRing.Member> open = new ArrayList<>(members);
		int left = jobs;
		for (int round = 1; left > 0 && !open.isEmpty(); round++) {
			int quota = round;
			for (int i = 0; i < open.size() && left > 0; i++, left--) {
				quotas.put(open.get(i).tenant(), quota);
			}
			open.removeIf((member) -> member.allowance().jobs() == quota);
		}
		return quotas;
	}

	/**
	 * Gives a job of each tenant in turn, and returns the share of the tenant that had
	 * the last turn, if there were any jobs.
	 * @param wholeRing whether these are all the tenants, so that each job is a turn.
	 * Otherwise all of a tenant's jobs are one turn.
	 */
	private @Nullable Share interleave(int priority, List<Share> shares, boolean wholeRing, Consumer<Delivery> next) {
		Share last = null;
		List<Share> open = new ArrayList<>(shares);
		for (int round = 0; !open.isEmpty(); round++) {
			int dealt = round;
			open.removeIf((share) -> share.jobs().size() == dealt);
			for (Share share : open) {
				Delivery job = share.jobs().get(round);
				next.accept(job);
				if (wholeRing || round == 0) {
					cursors.advance(priority, share.tenant(), job);
					last = share;
				}
			}
		}
		return last;
	}

	/**
	 * A job that a store has claimed.
	 *
	 * @param priority its priority
	 * @param tenant its tenant's key
	 * @param job its delivery
	 */
	public record TenantJob(int priority, String tenant, Delivery job) {

	}

	/** What one tenant gave. */
	private record Share(String tenant, List<Delivery> jobs) {

	}

	/** The jobs of one claim, as they are gathered. */
	private final class Selection {

		private final TenantSource source;

		private final int maxJobs;

		private final int maxBytes;

		private final List<Delivery> jobs = new ArrayList<>();

		private long bytes;

		private boolean cutShort;

		private @Nullable Duration permitIn;

		Selection(TenantSource source, int maxJobs, int maxBytes) {
			this.source = source;
			this.maxJobs = maxJobs;
			this.maxBytes = maxBytes;
		}

		boolean isFull() {
			return cutShort || jobs.size() >= maxJobs || bytes >= maxBytes;
		}

		void serve(int priority) {
			TenantRing ring = new TenantRing(source, priority, cursors.of(priority), this::noteWait);
			while (!isFull()) {
				List<TenantRing.Member> members = ring.next(Math.min(maxJobs - jobs.size(), source.tenantsPerTake()));
				if (members.isEmpty()) {
					return;
				}
				serve(priority, ring, members);
			}
		}

		private void serve(int priority, TenantRing ring, List<TenantRing.Member> members) {
			Map<String, Integer> quotas = quotas(members, maxJobs - jobs.size());
			TenantSource.Taken taken = source.take(priority, quotas, maxBytes - bytes);
			cutShort = taken.cutShort();
			List<Share> shares = new ArrayList<>(members.size());
			for (TenantRing.Member member : members) {
				shares.add(new Share(member.tenant(), taken.byTenant().getOrDefault(member.tenant(), List.of())));
			}
			Share last = interleave(priority, shares, ring.isEmpty(), this::add);
			if (last == null) {
				return;
			}
			usualPriority = priority;
			int next = shares.indexOf(last) + 1;
			for (int i = next; i < next + shares.size(); i++) {
				Share share = shares.get(i % shares.size());
				// A tenant that gave less than its quota has no more.
				if (share.jobs().size() == quotas.getOrDefault(share.tenant(), 0)) {
					ring.putBack(members.get(i % shares.size()), share.jobs().size());
				}
			}
		}

		private void add(Delivery job) {
			jobs.add(job);
			bytes += job.payload().length;
		}

		private void noteWait(TenantSource.Allowance usedUp) {
			Duration wait = usedUp.permitIn();
			if (wait != null && (permitIn == null || wait.compareTo(permitIn) < 0)) {
				permitIn = wait;
			}
		}

	}

}
