-- Shared by every script. KEYS[1] is the prefix of all keys; its hash tag keeps them in one slot.
--
--   thread:ID    hash    job, queue, rank, locks, batch, opens, gate, lane; token, holder, taken_over, stop; paused
--   events:ID    stream  event N has the id 0-(N+1)
--   blobs:ID     hash    bytes by SHA-256; the ID is a thread's, or a batch's and a slash
--   leases       zset    threads by expiry
--   queues       hash    unfinished jobs by queue
--   queue:NAME   zset    claimable threads by rank
--   lanes:NAME   set     the locks that jobs of a queue were found waiting for
--   lane:NAME L  zset    those that waited for lock L, by rank
--   locks        hash    thread by lock
--   batch:ID     string  the spec
--   status:ID    hash    head, finished, cancel, and a count for each verdict
--   batches      zset    batches by time of submission
--   history:KEY  list    a test's runs, the latest first, each behind its batch's id
--   named        set     threads that were acquired by name
--   paused       set     threads that no claim may take
--   attempts:ID  list    finished attempts
--   gates:ID     hash    jobs still to finish, by gate
--   parked:ID:N  list    threads that wait at gate N
--   incoming:ID  list    jobs of a batch that are not queued yet, a portion in each entry
--   pending      hash    batch by the name of an `incoming` list, or of a `parked` list whose gate has opened
--   workers      hash    live workers; workers:expiry has the same by expiry, workers:drain those asked to drain
--   account:ID   hash    totals of model use, and each call's share
--   replicated   string  a count, raised to have something to wait for
--   changes      stream  one entry, read to wake up
--
-- Where a script runs for every test, it passes numbers as strings: Redis is slow to format Lua's.
local prefix = KEYS[1]

local millis
local function now()
  if not millis then
    local time = redis.call('TIME')
    millis = time[1] * 1000 + math.floor(time[2] / 1000)
  end
  return millis
end

-- A full Redis lets a script go on that has begun by removing something, even if that was not there.
local function even_if_full()
  redis.call('DEL', prefix .. 'nothing')
end

local function thread_key(thread)
  return prefix .. 'thread:' .. thread
end

local function holds(thread, token)
  return redis.call('HGET', thread_key(thread), 'token') == token
end

local function wake()
  redis.call('XADD', prefix .. 'changes', 'MAXLEN', '1', '*', 'c', '1')
end

local function lane_key(queue, lock)
  return lock and prefix .. 'lane:' .. queue .. ' ' .. lock or prefix .. 'queue:' .. queue
end

local function decode_locks(stored)
  return stored and stored ~= '[]' and cjson.decode(stored) or {}
end

-- What a grant needs to know of a thread. A field that it lacks is false.
local function job_of(thread)
  local job =
    redis.call('HMGET', thread_key(thread), 'job', 'queue', 'taken_over', 'batch', 'locks', 'lane', 'token', 'paused')
  return {
    stored = job[1], queue = job[2], taken_over = job[3], batch = job[4], locks = decode_locks(job[5]), lane = job[6],
    token = job[7], paused = job[8],
  }
end

local function held_lock(job)
  for _, lock in ipairs(job.locks) do
    if redis.call('HEXISTS', prefix .. 'locks', lock) == 1 then return lock end
  end
end

local function enqueue(thread)
  local job = redis.call('HMGET', thread_key(thread), 'queue', 'rank', 'paused')
  if job[1] and not job[3] then redis.call('ZADD', lane_key(job[1]), job[2], thread) end
end

local function unpause(thread)
  redis.call('SREM', prefix .. 'paused', thread)
  if redis.call('HDEL', thread_key(thread), 'paused') == 1 and redis.call('HEXISTS', thread_key(thread), 'token') == 0 then
    enqueue(thread)
    wake()
  end
end

-- Reads one job from fields[at] on. The caller counts it in `queues`.
local function add_job(fields, at)
  local thread, job, batch, queue, rank, locks, gate, opens = unpack(fields, at, at + 7)
  local key = thread_key(thread)
  redis.call('HSET', key, 'job', job, 'batch', batch, 'queue', queue, 'rank', rank, 'locks', locks, 'opens', opens)
  if gate ~= '' and redis.call('HEXISTS', prefix .. 'gates:' .. batch, gate) == 1 then
    redis.call('HSET', key, 'gate', gate)
    redis.call('RPUSH', prefix .. 'parked:' .. batch .. ':' .. gate, thread)
  else
    enqueue(thread)
  end
end

local function end_lease(thread, locks)
  for _, lock in ipairs(decode_locks(locks)) do redis.call('HDEL', prefix .. 'locks', lock) end
  redis.call('ZREM', prefix .. 'leases', thread)
end

local function let_go(thread)
  end_lease(thread, redis.call('HGET', thread_key(thread), 'locks'))
  redis.call('HDEL', thread_key(thread), 'token', 'holder', 'taken_over', 'stop')
end

local function leave_queue(queue)
  if redis.call('HINCRBY', prefix .. 'queues', queue, '-1') == 0 then
    redis.call('HDEL', prefix .. 'queues', queue)
    redis.call('DEL', prefix .. 'lanes:' .. queue)
  end
end

local function reclaim_expired()
  local expired = redis.call('ZRANGEBYSCORE', prefix .. 'leases', '-inf', now())
  for _, thread in ipairs(expired) do
    let_go(thread)
    redis.call('HSET', thread_key(thread), 'taken_over', 1)
    enqueue(thread)
  end
  if #expired > 0 then wake() end
end

local cancelled = {}
local function grant(thread, job, token, holder, ttl)
  local key = thread_key(thread)
  if job.queue then redis.call('ZREM', lane_key(job.queue, job.lane), thread) end
  if job.lane then redis.call('HDEL', key, 'lane') end
  for _, lock in ipairs(job.locks) do redis.call('HSET', prefix .. 'locks', lock, thread) end
  redis.call('HSET', key, 'token', token, 'holder', holder)
  redis.call('ZADD', prefix .. 'leases', string.format('%d', now() + ttl), thread)
  if job.batch and not cancelled[job.batch] then
    cancelled[job.batch] = redis.call('HEXISTS', prefix .. 'status:' .. job.batch, 'cancel')
  end
  return {'granted', thread, job.stored or '', job.taken_over and 1 or 0, cancelled[job.batch] or 0}
end
