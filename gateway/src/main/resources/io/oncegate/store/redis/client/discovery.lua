-- Keeps the time at which a loss was found, in milliseconds. It never goes back.
--
-- KEYS: that time, followed by the run ids of the primaries of that moment.
-- ARGV: the earliest that it can be; what to store if it is earlier or absent, or lacks a run id;
-- then the run id of each primary.
-- Reply: the time, as a list of one.
local stored = redis.pcall('GET', KEYS[1])
local time = type(stored) == 'string' and tonumber(string.match(stored, '^%d+') or '')
local holds = time and time >= tonumber(ARGV[1])
for at = 3, #ARGV do
  holds = holds and string.find(stored, ARGV[at], 1, true)
end
if not holds then
  time = math.max(time or 0, tonumber(ARGV[2]))
  redis.call('SET', KEYS[1], string.format('%.0f ', time) .. table.concat(ARGV, ' ', 3))
end
return {time}
