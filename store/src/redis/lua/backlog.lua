-- Returns for each queue its name, the number of waiting jobs and their lowest rank.
--
-- A batch with unfinished jobs always has one that is held, is paused or can be claimed, unless Redis has evicted
-- some of its keys. Such a batch will never move again, and its queues are left out.
local function batch_of(queue)
  return queue:match('^[^/]*')
end

local function will_be_free(lock)
  local holder = redis.call('HGET', prefix .. 'locks', lock)
  return not holder or redis.call('ZSCORE', prefix .. 'leases', holder)
end

local entries, moves = {}, {}
for i, queue in ipairs(redis.call('HKEYS', prefix .. 'queues')) do
  local waiting, lowest = 0, false
  local function count(lock)
    local lane = lane_key(queue, lock)
    local rank = tonumber(redis.call('ZRANGE', lane, 0, 0, 'WITHSCORES')[2])
    if not rank then return end
    waiting, lowest = waiting + redis.call('ZCARD', lane), math.min(rank, lowest or rank)
    if not lock or will_be_free(lock) then moves[batch_of(queue)] = true end
  end
  count()
  for _, lock in ipairs(redis.call('SMEMBERS', prefix .. 'lanes:' .. queue)) do count(lock) end
  entries[i] = {queue, waiting, lowest}
end

for _, thread in ipairs(redis.call('SMEMBERS', prefix .. 'paused')) do
  local queue = redis.call('HGET', thread_key(thread), 'queue')
  if queue then moves[batch_of(queue)] = true end
end

local held
local function has_held_job(batch)
  if not held then
    held = {}
    for _, thread in ipairs(redis.call('ZRANGE', prefix .. 'leases', 0, -1)) do
      local queue = redis.call('HGET', thread_key(thread), 'queue')
      if queue then held[batch_of(queue)] = true end
    end
  end
  return held[batch]
end

for _, batch in ipairs(redis.call('HVALS', prefix .. 'pending')) do moves[batch] = true end

local backlog = {}
for _, entry in ipairs(entries) do
  local batch = batch_of(entry[1])
  if moves[batch] or has_held_job(batch) then backlog[#backlog + 1] = entry end
end
return backlog
