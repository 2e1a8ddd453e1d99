package dev.queuejob.internal.store.rabbit;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobPage;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.ScanPage;
import dev.queuejob.internal.store.SequentialScanner;
import org.jspecify.annotations.Nullable;

import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/**
 * Reads and changes dead letters, the only jobs that the broker can show. Each call goes
 * through the whole dead-letter queue.
 */
final class DeadLetters implements SequentialScanner {

	/** A cursor is this prefix and the id of the last job that was read. */
	private static final String CURSOR = "after:";

	private final Topology topology;

	private final ReconnectingConnection control;

	private final QueueScanner scanner;

	/** Dates a message that has no enqueue time, and is before any selection began. */
	private final Instant createdAt = Instant.now();

	DeadLetters(Topology topology, ReconnectingConnection control, QueueScanner scanner) {
		this.topology = topology;
		this.control = control;
		this.scanner = scanner;
	}

	@Override
	public Set<JobState> reachableStates() {
		return Set.of(JobState.DEAD);
	}

	@Override
	public Set<String> queuesWithJobs() {
		return topology.knownQueues();
	}

	@Override
	public Instant now(String queue) {
		return Instant.now();
	}

	/** Goes by id, since a dead letter's place in its queue changes with each reading. */
	@Override
	public ScanPage scan(String queue, JobFilter filter, @Nullable String cursor, int limit) {
		Assert.isTrue(cursor == null || cursor.startsWith(CURSOR), "The cursor is not from a page of these jobs");
		NavigableMap<String, ScanPage.Found> page = new TreeMap<>();
		AtomicReference<@Nullable String> firstLeftOut = new AtomicReference<>();
		AtomicLong size = new AtomicLong();
		sift(queue, (letter, scan) -> {
			String place = CURSOR + letter.id();
			String end = firstLeftOut.get();
			if ((cursor != null && place.compareTo(cursor) <= 0) || (end != null && place.compareTo(end) >= 0)) {
				return;
			}
			JobInfo job = describe(letter, filter);
			if (filter.matches(job)
					&& page.putIfAbsent(place, new ScanPage.Found(job, letter.headers(), place)) == null) {
				size.addAndGet(sizeOf(job));
			}
			while (page.size() > limit || (page.size() > 1 && size.get() > Batches.MAX_BYTES)) {
				firstLeftOut.set(page.lastKey());
				size.addAndGet(-sizeOf(page.pollLastEntry().getValue().job()));
			}
		});
		return new ScanPage(List.copyOf(page.values()), (firstLeftOut.get() != null) ? page.lastKey() : null);
	}

	@Override
	public void forEach(String queue, JobFilter filter, Consumer<JobInfo> reader) {
		sift(queue, (letter, scan) -> reader.accept(describe(letter, filter)));
	}

	@Override
	public Changes change(String queue, JobAction action, Set<JobState> states, List<String> ids) {
		JobFilter filter = JobFilter.ALL.inStates(states).withIds(ids);
		List<String> changed = new ArrayList<>();
		changeEach(queue, filter, action, (job) -> filter.matches(job) && changed.add(job.id()));
		return new Changes(changed.stream().distinct().toList(), List.of());
	}

	/** A retry by ids ends at the last of them. A deletion goes on, for duplicates. */
	@Override
	public long changeEach(String queue, JobFilter filter, JobAction action, Predicate<JobInfo> picker) {
		if (!action.states().contains(JobState.DEAD)) {
			return 0;
		}
		Set<String> awaited = new HashSet<>(Objects.requireNonNullElse(filter.ids(), Set.of()));
		return sift(queue, (letter, scan) -> {
			if (!picker.test(describe(letter, filter))) {
				return;
			}
			if (action == JobAction.DELETE) {
				scan.remove();
				return;
			}
			scan.replace(letter.revived());
			if (awaited.remove(letter.id()) && awaited.isEmpty()) {
				scan.stop();
			}
		});
	}

	/**
	 * Lists the latest first. Jobs that are too large to keep until the page is known
	 * take a second reading, which ends at the last of them.
	 */
	List<JobInfo> list(String queue, int offset, int limit, int payloadBytes) {
		long share = Batches.MAX_BYTES / Math.max(1, (long) offset + limit);
		PriorityQueue<Candidate> latest = new PriorityQueue<>(Comparator.comparing(Candidate::rank));
		sift(queue, (letter, scan) -> {
			Supplier<JobInfo> job = () -> letter.deadLetter(topology.options(queue), payloadBytes);
			latest.add(new Candidate(Rank.of(letter), (scan.messageSize() <= share) ? job : ifSmall(job.get(), share)));
			if (latest.size() - limit > offset) {
				latest.remove();
			}
		});
		JobPage page = new JobPage();
		List<Rank> missing = new ArrayList<>();
		while (latest.size() > offset) {
			Candidate candidate = latest.remove();
			if (candidate.job() != null) {
				page.add(candidate.job().get());
			}
			else {
				missing.add(candidate.rank());
			}
		}
		if (!missing.isEmpty()) {
			sift(queue, (letter, scan) -> {
				JobInfo job = letter.deadLetter(topology.options(queue), payloadBytes);
				if (sizeOf(job) > share && missing.remove(Rank.of(letter))) {
					page.add(job);
				}
				if (missing.isEmpty()) {
					scan.stop();
				}
			});
		}
		page.sort(Comparator.comparing((JobInfo job) -> new Rank(job.finishedAt(), job.id())).reversed());
		return page.toList();
	}

	private static @Nullable Supplier<JobInfo> ifSmall(JobInfo job, long share) {
		return (sizeOf(job) <= share) ? () -> job : null;
	}

	long purge(String queue) {
		count(queue);
		return scanner.purge(topology.dead(queue));
	}

	/** Counts also those that a scan holds, whether it begins or ends meanwhile. */
	long countWithScanned(Channel channel, String queue) throws IOException {
		long before = ScannedCount.read(channel.getConnection(), topology.dead(queue));
		long waiting = topology.declareDead(channel, queue);
		return Math.max(Math.max(before, waiting), ScannedCount.read(channel.getConnection(), topology.dead(queue)));
	}

	/** Creates the dead-letter queue if it is missing. */
	int count(String queue) {
		return control.call("find the dead letters of queue '" + queue + "'",
				(channel) -> topology.declareDead(channel, queue));
	}

	/**
	 * Shows a visitor each dead letter, and returns how many it removed or replaced. A
	 * message without an id gets one from its body, which is the same in each reading.
	 */
	long sift(String queue, BiConsumer<JobMessage, QueueScan> visitor) {
		count(queue);
		String name = topology.dead(queue);
		return scanner.sift(name, (message) -> Route.toQueue(name), (message, scan) -> {
			AMQP.BasicProperties properties = message.getProperties();
			if (!StringUtils.hasText(properties.getMessageId())) {
				properties = properties.builder()
					.messageId(UUID.nameUUIDFromBytes(message.getBody()).toString())
					.build();
			}
			visitor.accept(JobMessage.read(queue, properties, message.getBody(), createdAt), scan);
		});
	}

	private JobInfo describe(JobMessage letter, JobFilter filter) {
		QueueOptions options = topology.options(letter.queue());
		return filter.readsContent() ? letter.deadLetter(options, JobStore.WHOLE_PAYLOAD)
				: JobPage.withContent(letter.deadLetter(options, 0), List.of(), "");
	}

	private static long sizeOf(JobInfo job) {
		return JobPage.contentLength(job) + job.headers().toString().length() + job.tags().toString().length();
	}

	/** A dead letter's place among the others, oldest first. */
	record Rank(@Nullable Instant diedAt, String id) implements Comparable<Rank> {

		private static final Comparator<Rank> ORDER = Comparator
			.comparing(Rank::diedAt, Comparator.nullsFirst(Comparator.naturalOrder()))
			.thenComparing(Rank::id);

		static Rank of(JobMessage letter) {
			return new Rank(letter.history().diedAt(), letter.id());
		}

		@Override
		public int compareTo(Rank other) {
			return ORDER.compare(this, other);
		}

	}

	/** A dead letter that may be on the page, and the way to its job if that is small. */
	private record Candidate(Rank rank, @Nullable Supplier<JobInfo> job) {
	}

}
