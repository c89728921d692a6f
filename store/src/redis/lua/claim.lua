-- ARGV: token, holder, ttl, most, queue... Returns the grants. Grant N has the token TOKEN.N.
--
-- A job that is found waiting for a lock moves to that lock's lane of its queue. No claim looks at the lane while the
-- lock is held, so a claim costs the same however many jobs wait. A lane that this call makes is of a held lock.

local lanes = {}
for i = 5, #ARGV do lanes[ARGV[i]] = redis.call('SMEMBERS', prefix .. 'lanes:' .. ARGV[i]) end

local function first_free(queue, lock)
  local lane = lane_key(queue, lock)
  while true do
    local thread, rank = unpack(redis.call('ZRANGE', lane, '0', '0', 'WITHSCORES'))
    if not thread then
      if lock then redis.call('SREM', prefix .. 'lanes:' .. queue, lock) end
      return
    end
    local job = job_of(thread)
    local held = job.queue == queue and not job.token and held_lock(job)
    if job.queue == queue and not job.token and not held then return thread, tonumber(rank), job end
    redis.call('ZREM', lane, thread)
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
  return best and grant(best, best_job, token, ARGV[2], ARGV[3])
end

reclaim_expired()
local grants = {}
for i = 1, tonumber(ARGV[4]) do
  grants[i] = claim(ARGV[1] .. '.' .. i)
  if not grants[i] then break end
end
return grants
