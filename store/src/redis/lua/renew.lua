-- ARGV: ttl, (thread, token)...  Returns for each: 0 lost, 1 renewed, 2 renewed and asked to stop.
even_if_full()
local expiry, renewals = now() + ARGV[1], {}
for i = 2, #ARGV, 2 do
  local renewal = 0
  if holds(ARGV[i], ARGV[i + 1]) then
    redis.call('ZADD', prefix .. 'leases', expiry, ARGV[i])
    renewal = 1 + redis.call('HEXISTS', thread_key(ARGV[i]), 'stop')
  end
  renewals[#renewals + 1] = renewal
end
return renewals
