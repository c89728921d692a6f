-- ARGV: batch, history key... Takes the batch out of those histories, or, given none, forgets the batch itself.
local batch = ARGV[1]
for _, queue in ipairs(redis.call('HKEYS', prefix .. 'queues')) do
  if queue:sub(1, #batch + 1) == batch .. '/' then return 0 end
end
for i = 2, #ARGV do
  local history = prefix .. 'history:' .. ARGV[i]
  for _, run in ipairs(redis.call('LRANGE', history, 0, -1)) do
    if run:sub(1, #batch + 1) == batch .. ' ' then redis.call('LREM', history, 1, run) end
  end
end
if #ARGV > 1 then return 1 end
for _, kind in ipairs({'batch', 'status', 'attempts', 'gates', 'account'}) do
  redis.call('UNLINK', prefix .. kind .. ':' .. batch)
end
redis.call('UNLINK', prefix .. 'blobs:' .. batch .. '/')
redis.call('ZREM', prefix .. 'batches', batch)
return 1
