// Times one BullMQ worker taking and completing empty jobs that are already in the queue.

import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";

import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";

const BATCH = 1000;
const CONCURRENCY = Number(process.env.CONCURRENCY ?? 100);

/**
 * @param {Queue} queue
 * @param {number} jobs
 */
async function fill(queue, jobs) {
  for (let added = 0; added < jobs; added += BATCH) {
    await queue.addBulk(Array.from({ length: Math.min(BATCH, jobs - added) }, () => ({ name: "empty", data: {} })));
  }
}

/**
 * @param {Worker} worker
 * @param {number} jobs
 * @returns {Promise<number>} The seconds until Redis has acknowledged the last completion.
 */
function drain(worker, jobs) {
  return new Promise((resolve, reject) => {
    const start = performance.now();
    let left = jobs;
    worker.on("completed", () => {
      left -= 1;
      if (left === 0) resolve((performance.now() - start) / 1000);
    });
    worker.on("failed", (_job, error) => reject(error));
    worker.on("error", reject);
    worker.run().catch(reject);
  });
}

const [url, number] = process.argv.slice(2);
const jobs = Number(number);
if (!url || !Number.isInteger(jobs) || jobs < 1) {
  console.error("Usage: jobs.js REDIS_URL JOBS");
  process.exit(1);
}

// Without a server, fail instead of reconnecting for ever.
const connection = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: null });
// A name of its own keeps an earlier run's jobs out of the count.
const queue = new Queue(`jobs-${randomUUID()}`, { connection });
await fill(queue, jobs);

const worker = new Worker(queue.name, async () => {}, { connection, concurrency: CONCURRENCY, autorun: false });
await worker.waitUntilReady();
const seconds = await drain(worker, jobs);
await worker.close();

const count = await queue.getCompletedCount();
await queue.close();
await connection.quit();
if (count !== jobs) throw new Error(`Read back ${count}, wanted ${jobs}`);

/** @type {{ version: string }} */
const { version } = createRequire(import.meta.url)("bullmq/package.json");
console.log(JSON.stringify({ seconds, count, version }));
