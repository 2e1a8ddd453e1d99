// BullMQ's side of the drain and enqueue scenarios: node bullmq.js drain|enqueue PREFIX [JOBS]
import { setTimeout as sleep } from "node:timers/promises";
import { Queue, Worker } from "bullmq";
import Redis from "ioredis";

const [work, prefix, jobs] = process.argv.slice(2);
const connection = new Redis({ host: "127.0.0.1", port: 6379, maxRetriesPerRequest: null });
const queue = new Queue("bench", { connection, prefix, defaultJobOptions: { removeOnComplete: true } });
const payload = (number) => ({ number, stamp: Number(process.hrtime.bigint()), text: "x".repeat(50) });
const addThousand = (from) =>
  queue.addBulk(Array.from({ length: 1000 }, (_, i) => ({ name: "job", data: payload(from + i) })));

async function drain(count) {
  for (let from = 0; from < count; from += 1000) await addThousand(from);
  const seen = new Uint8Array(count);
  let started, ran = 0;
  const handle = async (job) => {
    started ??= performance.now();
    seen[job.data.number]++;
    ran++;
  };
  const worker = new Worker("bench", handle, { connection, prefix, concurrency: 100 });
  while (ran < count || (await queue.getJobCountByTypes("wait", "active")) > 0) await sleep(5);
  const seconds = (performance.now() - started) / 1000;
  await worker.close();
  if (!seen.every((times) => times === 1)) throw new Error("Not every job ran exactly once");
  return count / seconds;
}

async function timeCalls(callers, millis, call) {
  const started = performance.now();
  let calls = 0;
  const repeat = async () => {
    for (; performance.now() - started < millis; calls++) await call();
  };
  await Promise.all(Array.from({ length: callers }, repeat));
  return calls / ((performance.now() - started) / 1000);
}

async function callsPerSecond(callers, call) {
  await timeCalls(callers, 1000, call);
  return timeCalls(callers, 2000, call);
}

if (work === "drain") {
  await drain(20_000);
  console.log(`RESULT jobs/s=${await drain(Number(jobs))}`);
} else {
  const single = () => queue.add("job", payload(0));
  await timeCalls(4, 3000, single);
  console.log(`RESULT jobs/s, 1 thread=${await callsPerSecond(1, single)}`);
  console.log(`RESULT jobs/s, 16 threads=${await callsPerSecond(16, single)}`);
  console.log(`RESULT jobs/s, bulk=${1000 * (await callsPerSecond(1, () => addThousand(0)))}`);
}
await queue.close();
await connection.quit();
