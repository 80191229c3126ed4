-- Finds the parts of one server in which a queue has entries that are due.
--
-- ARGV: the parts; the queue's name; and how many due times to report for each part.
-- Reply: for each such part its number, how many are due, and the earliest due times, of which the
-- last is repeated if there are too few.
local parts, times = ARGV[3], tonumber(ARGV[5])
for n = 1, #parts do
  local key = key_in(parts, n, ARGV[4])
  local due = redis.pcall('ZRANGE', key, '-inf', now, 'BYSCORE', 'LIMIT', 0, times, 'WITHSCORES')
  if #due > 0 then
    put(string.byte(parts, n), #due < 2 * times and #due / 2 or redis.call('ZCOUNT', key, '-inf', now))
    for i = 1, times do
      put(math.max(0, tonumber(due[math.min(2 * i, #due)])))
    end
  end
end
return reply
