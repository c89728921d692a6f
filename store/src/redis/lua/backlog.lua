-- Returns for each queue its name, the number of waiting jobs and their lowest rank.
local backlog = {}
for i, queue in ipairs(redis.call('HKEYS', prefix .. 'queues')) do
  local waiting, lowest = 0, false
  local function count(lane)
    local rank = tonumber(redis.call('ZRANGE', lane, 0, 0, 'WITHSCORES')[2])
    if rank then waiting, lowest = waiting + redis.call('ZCARD', lane), math.min(rank, lowest or rank) end
  end
  count(lane_key(queue))
  for _, lock in ipairs(redis.call('SMEMBERS', prefix .. 'lanes:' .. queue)) do count(lane_key(queue, lock)) end
  backlog[i] = {queue, waiting, lowest}
end
return backlog
