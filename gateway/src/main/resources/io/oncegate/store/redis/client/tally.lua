-- Counts the agendas or the outboxes in the parts of one server.
--
-- ARGV: the parts; and how the names of a queue's two sets begin.
-- Reply: four values for each key that has the wrong type: its name, -1, 0 and 0. Likewise for each
-- queue: its upstream or receiver, how many events it holds or how long its backlog is, the age of
-- the oldest of those, and how long its earliest entry has been due.
local parts, kind, second_kind = ARGV[3], ARGV[4], ARGV[5]

local function range(key, ...)
  local members = redis.pcall('ZRANGE', key, ...)
  if members.err and string.sub(members.err, 1, 9) == 'WRONGTYPE' then
    put(key, -1, 0, 0)
  end
  return members
end

local totals = {}
local function add(name, due, second)
  local earliest, oldest = range(due, 0, 0, 'WITHSCORES'), range(second, 0, 0, 'WITHSCORES')
  if #earliest == 0 then
    return
  end
  local count, since = 0, now
  if kind == 'outbox:' then
    count = redis.call('ZCOUNT', due, '-inf', '+inf')
    since = oldest[1] and #oldest[1] >= 8 and struct.unpack('>I8', oldest[1]) or now
  elseif #oldest > 0 then
    count, since = redis.call('ZCOUNT', second, '-inf', '+inf'), tonumber(oldest[2])
  end
  local total = totals[name] or {0, now, now}
  totals[name] = {total[1] + count, math.min(total[2], since), math.min(total[3], tonumber(earliest[2]))}
end

for n = 1, #parts do
  for _, queue in ipairs(range(key_in(parts, n, 'queues'), 0, -1)) do
    if string.sub(queue, 1, #kind) == kind then
      local name = string.sub(queue, #kind + 1)
      add(name, key_in(parts, n, queue), key_in(parts, n, second_kind .. name))
    end
  end
end
for name, total in pairs(totals) do
  put(name, total[1], now - math.max(0, total[2]), now - math.max(0, total[3]))
end
return reply
