-- ARGV: thread. Returns whether it is paused.
even_if_full()
local thread, key = ARGV[1], thread_key(ARGV[1])
if redis.call('HEXISTS', key, 'gate') == 1 then return 0 end
local job = job_of(thread)
if job.queue then redis.call('ZREM', lane_key(job.queue, job.lane), thread) end
redis.call('HDEL', key, 'lane')
redis.call('HSET', key, 'paused', 1)
redis.call('SADD', prefix .. 'paused', thread)
return 1
