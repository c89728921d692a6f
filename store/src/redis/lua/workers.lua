-- ARGV: 'list'; or 'drain', id; or 'announce', id, description, ttl.
local workers, expiry, drain = prefix .. 'workers', prefix .. 'workers:expiry', prefix .. 'workers:drain'
local call, worker = ARGV[1], ARGV[2]
if call == 'announce' then
  even_if_full()
  redis.call('HSET', workers, worker, ARGV[3])
  redis.call('ZADD', expiry, now() + ARGV[4], worker)
end
for _, id in ipairs(redis.call('ZRANGEBYSCORE', expiry, '-inf', now())) do
  redis.call('HDEL', workers, id)
  redis.call('ZREM', expiry, id)
  redis.call('SREM', drain, id)
end
if call == 'list' then return redis.call('HVALS', workers) end
if call == 'drain' and redis.call('HEXISTS', workers, worker) == 1 then redis.call('SADD', drain, worker) end
return redis.call('SISMEMBER', drain, worker)
