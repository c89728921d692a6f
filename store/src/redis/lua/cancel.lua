-- ARGV: batch
even_if_full()
local status = prefix .. 'status:' .. ARGV[1]
for _, thread in ipairs(redis.call('SMEMBERS', prefix .. 'paused')) do
  if redis.call('HGET', thread_key(thread), 'batch') == ARGV[1] then unpause(thread) end
end
if redis.call('EXISTS', status) == 0 or redis.call('HSETNX', status, 'cancel', 1) == 0 then return 0 end
for _, thread in ipairs(redis.call('ZRANGE', prefix .. 'leases', 0, -1)) do
  if redis.call('HGET', thread_key(thread), 'batch') == ARGV[1] then redis.call('HSET', thread_key(thread), 'stop', 1) end
end
wake()
return 1
