-- ARGV: thread, length
local thread = ARGV[1]
reclaim_expired()
local in_use = redis.call('HMGET', thread_key(thread), 'token', 'queue', 'paused')
if in_use[1] or in_use[2] or in_use[3] then return 0 end
if redis.call('XLEN', prefix .. 'events:' .. thread) ~= tonumber(ARGV[2]) then return 0 end
for _, kind in ipairs({'thread', 'events', 'blobs', 'account'}) do redis.call('UNLINK', prefix .. kind .. ':' .. thread) end
redis.call('SREM', prefix .. 'named', thread)
return 1
