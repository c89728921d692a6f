-- ARGV: thread, token, holder, ttl
local thread, token = ARGV[1], ARGV[2]
reclaim_expired()
local job = job_of(thread)
if job.token ~= token then
  local state = redis.call('HMGET', thread_key(thread), 'holder', 'gate')
  if state[1] then return {'held', thread, state[1], tonumber(redis.call('ZSCORE', prefix .. 'leases', thread)), 0} end
  if state[2] or held_lock(job) then return {'blocked', thread, '', 0, 0} end
end
redis.call('SADD', prefix .. 'named', thread)
return grant(thread, job, token, ARGV[3], ARGV[4])
