-- ARGV: token, holder, ttl, most, queue... Returns the grants, and whether it stopped after a portion of work,
-- before it knew which job is next. Grant N has the token TOKEN.N.
--
-- A job that is found waiting for a lock moves to that lock's lane of its queue. No claim looks at the lane while the
-- lock is held, so a claim costs the same however many jobs wait. A lane that this call makes is of a held lock.

if queue_next_portion() then return {{}, 1} end

local lanes, moved = {}, 0
for i = 5, #ARGV do lanes[ARGV[i]] = redis.call('SMEMBERS', prefix .. 'lanes:' .. ARGV[i]) end

local function first_free(queue, lock)
  local lane = lane_key(queue, lock)
  while moved < PORTION do
    local thread, rank = unpack(redis.call('ZRANGE', lane, '0', '0', 'WITHSCORES'))
    if not thread then
      if lock then redis.call('SREM', prefix .. 'lanes:' .. queue, lock) end
      return
    end
    local job = job_of(thread)
    local waits = job.queue == queue and not job.token and not job.paused
    local held = waits and held_lock(job)
    if waits and not held then return thread, tonumber(rank), job end
    redis.call('ZREM', lane, thread)
    moved = moved + 1
    if held then
      redis.call('ZADD', lane_key(queue, held), rank, thread)
      redis.call('SADD', prefix .. 'lanes:' .. queue, held)
      redis.call('HSET', thread_key(thread), 'lane', held)
    end
  end
end

local function claim(token)
  local best, best_rank, best_job
  local function consider(thread, rank, job)
    if thread and (not best or rank < best_rank) then best, best_rank, best_job = thread, rank, job end
  end
  for i = 5, #ARGV do
    consider(first_free(ARGV[i]))
    for _, lock in ipairs(lanes[ARGV[i]]) do
      if redis.call('HEXISTS', prefix .. 'locks', lock) == 0 then consider(first_free(ARGV[i], lock)) end
    end
  end
  return moved < PORTION and best and grant(best, best_job, token, ARGV[2], ARGV[3])
end

reclaim_expired()
local grants = {}
for i = 1, tonumber(ARGV[4]) do
  local granted = claim(ARGV[1] .. '.' .. i)
  if not granted then break end
  grants[i] = granted
end
return {grants, moved < PORTION and 0 or 1}
