-- Follows the prelude in every script. Redis serves nobody while a script runs, so one moves only a portion of jobs.
--
-- A script that has more to queue lists them in `pending`, and its caller asks for portion after portion. So does every
-- claim, which grants nothing until all are queued: ranks are kept, and no job is lost with a caller that died.

-- As PORTION in job.rs.
local PORTION = 250

local function queue_portion_of(list)
  local key = prefix .. list
  if list:find('^incoming:') then
    local fields = cjson.decode(redis.call('LPOP', key) or '[]')
    for at = 1, #fields, 8 do add_job(fields, at) end
  else
    local threads = redis.call('LRANGE', key, 0, PORTION - 1)
    redis.call('LTRIM', key, PORTION, -1)
    for _, thread in ipairs(threads) do
      redis.call('HDEL', thread_key(thread), 'gate')
      enqueue(thread)
    end
  end
  if redis.call('EXISTS', key) == 0 then redis.call('HDEL', prefix .. 'pending', list) end
end

-- Queues the first portion of a list. Returns whether more is left.
local function begin_queuing(list, batch)
  redis.call('HSET', prefix .. 'pending', list, batch)
  queue_portion_of(list)
  return redis.call('HEXISTS', prefix .. 'pending', list) == 1
end

-- Returns whether there was a portion to queue.
local function queue_next_portion()
  local list = redis.call('HKEYS', prefix .. 'pending')[1]
  if not list then return false end
  queue_portion_of(list)
  wake()
  return true
end
