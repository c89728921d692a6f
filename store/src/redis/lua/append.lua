-- ARGV: thread, token, seq, number of events, event..., (blob id, bytes)...
-- Returns -1 when stored, -2 for a stale lease, or else the length of a log that does not fit.
local thread, seq, count = ARGV[1], tonumber(ARGV[3]), tonumber(ARGV[4])
if not holds(thread, ARGV[2]) then return -2 end
local stream = prefix .. 'events:' .. thread
local length = redis.call('XLEN', stream)
if length < seq then return length end

local repeated = math.min(length - seq, count)
for i = 1, repeated do
  local id = string.format('0-%d', seq + i)
  local stored = redis.call('XRANGE', stream, id, id)[1]
  if not stored or stored[2][2] ~= ARGV[4 + i] then return length end
end
for i = 5 + count, #ARGV, 2 do redis.call('HSETNX', prefix .. 'blobs:' .. thread, ARGV[i], ARGV[i + 1]) end
for i = repeated + 1, count do redis.call('XADD', stream, string.format('0-%d', seq + i), 'e', ARGV[4 + i]) end
return -1
