-- ARGV: thread, token, [queue, rank]. Frees a thread that has no job, into a queue or out of its queue.
local thread, key = ARGV[1], thread_key(ARGV[1])
if not holds(thread, ARGV[2]) then return 0 end
unpause(thread)
let_go(thread)
if redis.call('HEXISTS', key, 'job') == 0 then
  local queue = redis.call('HGET', key, 'queue')
  if queue then leave_queue(queue) end
  redis.call('DEL', key)
  if ARGV[3] then
    redis.call('HSET', key, 'queue', ARGV[3], 'rank', ARGV[4])
    redis.call('HINCRBY', prefix .. 'queues', ARGV[3], 1)
  end
end
enqueue(thread)
wake()
return 1
