-- ARGV: thread, token, attempt, the count to raise, history key, run, history length, [job]
local thread = ARGV[1]
local token, locks, batch, queue, opens, paused =
  unpack(redis.call('HMGET', thread_key(thread), 'token', 'locks', 'batch', 'queue', 'opens', 'paused'))
if token ~= ARGV[2] then return 0 end
if paused then unpause(thread) end
end_lease(thread, locks)
redis.call('DEL', thread_key(thread))
if not batch then return 0 end

redis.call('RPUSH', prefix .. 'attempts:' .. batch, ARGV[3])
local status, is_last = prefix .. 'status:' .. batch, #ARGV == 7
if is_last then redis.call('HINCRBY', status, 'finished', '1') end
if ARGV[4] ~= '' then redis.call('HINCRBY', status, ARGV[4], '1') end
if ARGV[5] ~= '' and redis.call('LPUSH', prefix .. 'history:' .. ARGV[5], batch .. ' ' .. ARGV[6]) > tonumber(ARGV[7]) then
  redis.call('LTRIM', prefix .. 'history:' .. ARGV[5], 0, ARGV[7] - 1)
end
local is_pending = false
if not is_last then
  add_job(ARGV, 8)
  redis.call('HINCRBY', prefix .. 'queues', ARGV[11], '1')
elseif opens ~= '' and redis.call('HINCRBY', prefix .. 'gates:' .. batch, opens, -1) == 0 then
  redis.call('HDEL', prefix .. 'gates:' .. batch, opens)
  is_pending = begin_queuing('parked:' .. batch .. ':' .. opens, batch)
end
leave_queue(queue)
wake()
-- Whether it has opened a gate, and left some of its jobs pending.
return is_pending and 1 or 0
