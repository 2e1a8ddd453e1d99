// BullMQ's side of the flows scenario: node bullmq-flows.js PREFIX PARENTS
import { setTimeout as sleep } from "node:timers/promises";
import { FlowProducer, Queue, Worker } from "bullmq";
import Redis from "ioredis";

const CHILDREN = 10;
const [prefix, parents] = process.argv.slice(2);
const connection = new Redis({ host: "127.0.0.1", port: 6379, maxRetriesPerRequest: null });
const producer = new FlowProducer({ connection, prefix });
const queue = new Queue("parents", { connection, prefix });
const job = (queueName, number) => ({
  name: "job",
  queueName,
  data: { number, stamp: Number(process.hrtime.bigint()), text: "x".repeat(50) },
  opts: { removeOnComplete: true },
});
const flow = (number) => ({
  ...job("parents", number),
  children: Array.from({ length: CHILDREN }, (_, i) => job("children", i)),
});

async function run(count) {
  const sums = new Uint8Array(count);
  let ended = 0;
  const sumResults = async (parent) => {
    for (const result of Object.values(await parent.getChildrenValues())) sums[parent.data.number] += result;
    ended++;
  };
  const options = { connection, prefix, concurrency: 100 };
  const workers = [new Worker("parents", sumResults, options), new Worker("children", async () => 1, options)];
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  const started = performance.now();
  for (let from = 0; from < count; from += 100) {
    await producer.addBulk(Array.from({ length: 100 }, (_, i) => flow(from + i)));
  }
  while (ended < count || (await queue.getJobCountByTypes("wait", "active")) > 0) await sleep(5);
  const seconds = (performance.now() - started) / 1000;
  await Promise.all(workers.map((worker) => worker.close()));
  if (!sums.every((sum) => sum === CHILDREN)) throw new Error("Not every parent read each result exactly once");
  return count / seconds;
}

await run(2000);
const rates = [];
while (rates.length < 5) rates.push(await run(Number(parents)));
console.log(`RESULT parents/s=${rates.sort((one, other) => one - other)[2]}`);
await producer.close();
await queue.close();
await connection.quit();
