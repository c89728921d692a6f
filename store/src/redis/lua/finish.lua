-- ARGV: thread, token, attempt, verdict, history key, run, history length, [job]
local thread = ARGV[1]
local token, locks, batch, queue, opens =
  unpack(redis.call('HMGET', thread_key(thread), 'token', 'locks', 'batch', 'queue', 'opens'))
if token ~= ARGV[2] then return 0 end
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
if not is_last then
  add_job(8)
elseif opens ~= '' and redis.call('HINCRBY', prefix .. 'gates:' .. batch, opens, -1) == 0 then
  local parked = prefix .. 'parked:' .. batch .. ':' .. opens
  for _, waiting in ipairs(redis.call('LRANGE', parked, 0, -1)) do
    redis.call('HDEL', thread_key(waiting), 'gate')
    enqueue(waiting)
  end
  redis.call('DEL', parked)
  redis.call('HDEL', prefix .. 'gates:' .. batch, opens)
end
leave_queue(queue)
wake()
return 1
