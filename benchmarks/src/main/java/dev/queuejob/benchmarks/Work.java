package dev.queuejob.benchmarks;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.queuejob.internal.support.Loop;

import org.springframework.util.Assert;

/** The measurements that every subject can be put through. Each warms up first. */
final class Work {

	static final int PICKUP_JOBS = 300;

	static final int PICKUP_WARM_UP_JOBS = 20_000;

	private static final int BULK = 1000;

	private static final long TIME_LIMIT = TimeUnit.MINUTES.toNanos(10);

	private static final long WARM_UP_LIMIT = TimeUnit.SECONDS.toNanos(20);

	private Work() {
	}

	/**
	 * Times a backlog from the first handler's start until the store has nothing
	 * unfinished.
	 */
	static Map<String, Double> drain(Subject subject, int warmUpJobs, int jobs) {
		drainOnce(subject, warmUpJobs / 2, (count) -> fill(subject, count));
		drainOnce(subject, warmUpJobs / 2, (count) -> fill(subject, count));
		return Map.of("jobs/s", drainOnce(subject, jobs, (count) -> fill(subject, count)));
	}

	/**
	 * Returns the jobs a second of one drain, after checking that each job ran once.
	 * @param fill enqueues this many payloads, numbered from 0
	 */
	static double drainOnce(Subject subject, int jobs, IntConsumer fill) {
		return drainOnce(subject, jobs, fill, (payload) -> {
		});
	}

	/** The same with a handler. A run in which it throws does not count. */
	static double drainOnce(Subject subject, int jobs, IntConsumer fill, Consumer<Payload> handler) {
		fill.accept(jobs);
		subject.sandbox().settle();
		AtomicIntegerArray runs = new AtomicIntegerArray(jobs);
		AtomicLong startedAt = new AtomicLong();
		LongAdder ran = new LongAdder();
		subject.startWorkers((payload) -> {
			if (startedAt.get() == 0) {
				startedAt.compareAndSet(0, System.nanoTime());
			}
			handler.accept(payload);
			runs.incrementAndGet(payload.number());
			ran.increment();
		});
		until(() -> ran.sum() >= jobs && !subject.hasUnfinished());
		double rate = perSecond(jobs, startedAt.get());
		subject.stopWorkers();
		Assert.state(IntStream.range(0, jobs).allMatch((number) -> runs.get(number) == 1),
				"Not every job ran exactly once");
		return rate;
	}

	static void fill(Subject subject, int jobs) {
		fill(subject, jobs, Payload::of);
	}

	static void fill(Subject subject, int jobs, IntFunction<Payload> payloads) {
		for (int from = 0; from < jobs; from += BULK) {
			subject.enqueueAll(IntStream.range(from, Math.min(from + BULK, jobs)).mapToObj(payloads).toList());
		}
	}

	/**
	 * Lets producers and workers run together for some seconds, and returns the jobs a
	 * second until the last has run.
	 * @param enqueue adds jobs, and returns how many
	 */
	static double stream(Subject subject, int producers, IntSupplier enqueue) {
		LongAdder sent = new LongAdder();
		LongAdder ran = new LongAdder();
		subject.startWorkers((payload) -> ran.increment());
		double rate = 0;
		for (int seconds : List.of(4, 6)) {
			long start = System.nanoTime();
			long before = ran.sum();
			callsPerSecond(producers, Duration.ofSeconds(seconds), () -> sent.add(enqueue.getAsInt()));
			until(() -> ran.sum() == sent.sum());
			rate = perSecond(ran.sum() - before, start);
		}
		return rate;
	}

	/** Times single calls from 1 and from 16 threads, and bulk calls of 1,000. */
	static Map<String, Double> enqueue(Subject subject) {
		Runnable single = () -> subject.enqueue(Payload.of(0));
		Map<String, Double> figures = new LinkedHashMap<>();
		figures.put("jobs/s, 1 thread", callsPerSecond(1, single));
		figures.put("jobs/s, 16 threads", callsPerSecond(16, single));
		figures.put("jobs/s, bulk", BULK * callsPerSecond(1, () -> subject.enqueueAll(Payload.range(0, BULK))));
		return figures;
	}

	/** Repeats a call until it is compiled, and then times it for two seconds. */
	static double callsPerSecond(int threads, Runnable call) {
		warmUp(() -> callsPerSecond(threads, Duration.ofSeconds(1), call));
		return callsPerSecond(threads, Duration.ofSeconds(2), call);
	}

	/**
	 * Repeats work until the compiler spends under a tenth of the time on it. On two
	 * cores a busy compiler would take half of the machine from the measurement.
	 */
	static void warmUp(Runnable work) {
		CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
		long giveUpAt = System.nanoTime() + WARM_UP_LIMIT;
		boolean busy = true;
		while (busy && System.nanoTime() - giveUpAt < 0) {
			long compiled = compiler.getTotalCompilationTime();
			long start = System.nanoTime();
			work.run();
			busy = TimeUnit.MILLISECONDS.toNanos(compiler.getTotalCompilationTime() - compiled) * 10 > System.nanoTime()
					- start;
		}
	}

	/**
	 * Warms up on work whose many threads would starve the compiler, by pausing until it
	 * has caught up.
	 */
	static void warmUpWithPauses(Runnable work) {
		for (int round = 0; round < 4; round++) {
			work.run();
			warmUp(() -> sleep(200));
		}
	}

	static double callsPerSecond(int threads, Duration duration, Runnable call) {
		long start = System.nanoTime();
		LongAdder calls = new LongAdder();
		onThreads(threads, () -> {
			while (System.nanoTime() - start < duration.toNanos()) {
				call.run();
				calls.increment();
			}
		});
		return perSecond(calls.sum(), start);
	}

	/** Runs the same work on several new threads, and waits for them all. */
	static void onThreads(int threads, Runnable work) {
		CompletableFuture
			.allOf(Stream.generate(() -> CompletableFuture.runAsync(work, (task) -> new Thread(task).start()))
				.limit(threads)
				.toArray(CompletableFuture<?>[]::new))
			.join();
	}

	/**
	 * Times jobs from their enqueue to their handler, on an idle queue.
	 * @param producer runs {@link #produceForPickup} in another process
	 */
	static Map<String, Double> pickup(Subject subject, Runnable producer) {
		return waits(subject, PICKUP_JOBS, producer);
	}

	static void produceForPickup(Consumer<Payload> enqueue) {
		for (int number = -PICKUP_WARM_UP_JOBS; number < PICKUP_JOBS; number++) {
			if (number >= 0) {
				sleep((number == 0) ? 3000 : 20);
			}
			enqueue.accept(Payload.of(number));
		}
	}

	/**
	 * Times how long after their due time jobs start, for random delays of 1 to 5
	 * seconds.
	 */
	static Map<String, Double> lateness(QueueSubject subject) {
		Random random = new Random(1);
		return waits(subject, 1000, () -> {
			for (int number = -1000; number < 1000; number++) {
				Duration delay = Duration.ofMillis((number < 0) ? random.nextInt(1, 500) : random.nextInt(1000, 5000));
				subject.queue()
					.job(new Payload(number, System.nanoTime() + delay.toNanos(), ""))
					.delay(delay)
					.enqueue();
			}
		});
	}

	private static Map<String, Double> waits(Subject subject, int jobs, Runnable producer) {
		List<Double> waits = Collections.synchronizedList(new ArrayList<>());
		subject.startWorkers((payload) -> {
			if (payload.number() >= 0) {
				waits.add((double) (System.nanoTime() - payload.stamp()) / 1e6);
			}
		});
		producer.run();
		until(() -> waits.size() >= jobs);
		return summarize(waits);
	}

	/** Returns the median and the 99th percentile of waits in milliseconds. */
	static Map<String, Double> summarize(List<Double> waits) {
		Assert.state(Collections.min(waits) >= 0, "A job started early");
		return new TreeMap<>(Map.of("p50 ms", percentile(waits, 0.5), "p99 ms", percentile(waits, 0.99)));
	}

	/** Takes some measurements in turn, five times, and returns the median of each. */
	static List<Double> medians(DoubleSupplier... measurements) {
		List<List<Double>> rounds = Stream
			.generate(() -> Stream.of(measurements).map(DoubleSupplier::getAsDouble).toList())
			.limit(5)
			.toList();
		return IntStream.range(0, measurements.length)
			.mapToObj((index) -> percentile(rounds.stream().map((round) -> round.get(index)).toList(), 0.5))
			.toList();
	}

	static double percentile(List<Double> figures, double fraction) {
		return figures.stream().sorted().toList().get((int) (figures.size() * fraction));
	}

	static double perSecond(long count, long since) {
		return (double) count * 1e9 / (double) (System.nanoTime() - since);
	}

	static void until(BooleanSupplier condition) {
		long start = System.nanoTime();
		while (!condition.getAsBoolean()) {
			Assert.state(System.nanoTime() - start < TIME_LIMIT, "The trial is taking too long");
			sleep(5);
		}
	}

	static void sleep(long millis) {
		Loop.pause(TimeUnit.MILLISECONDS.toNanos(millis));
	}

}
