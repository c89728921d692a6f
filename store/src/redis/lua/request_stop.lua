-- ARGV: thread
even_if_full()
local key = thread_key(ARGV[1])
if redis.call('HEXISTS', key, 'token') == 1 then redis.call('HSET', key, 'stop', 1) end
return 1
