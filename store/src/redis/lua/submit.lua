-- ARGV: batch id, spec, head, time, number of gates, (gate, count)..., number of blobs, (id, bytes)...,
-- number of queues, (queue, count)..., portion of jobs... Returns whether jobs are left pending.
local batch = ARGV[1]
if not redis.call('SET', prefix .. 'batch:' .. batch, ARGV[2], 'NX') then
  return redis.call('HEXISTS', prefix .. 'pending', 'incoming:' .. batch)
end
redis.call('HSET', prefix .. 'status:' .. batch, 'head', ARGV[3])
redis.call('ZADD', prefix .. 'batches', ARGV[4], batch)
local at = 6
for _ = 1, tonumber(ARGV[5]) do
  redis.call('HSET', prefix .. 'gates:' .. batch, ARGV[at], ARGV[at + 1])
  at = at + 2
end
local blobs = tonumber(ARGV[at])
at = at + 1
for _ = 1, blobs do
  redis.call('HSET', prefix .. 'blobs:' .. batch .. '/', ARGV[at], ARGV[at + 1])
  at = at + 2
end
local queues = tonumber(ARGV[at])
at = at + 1
for _ = 1, queues do
  redis.call('HINCRBY', prefix .. 'queues', ARGV[at], ARGV[at + 1])
  at = at + 2
end
for portion = at, #ARGV do redis.call('RPUSH', prefix .. 'incoming:' .. batch, ARGV[portion]) end
wake()
return begin_queuing('incoming:' .. batch, batch) and 1 or 0
