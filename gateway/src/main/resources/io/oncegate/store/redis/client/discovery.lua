-- Keeps the time at which a loss was found, in milliseconds. It never goes back.
--
-- KEYS: that time.
-- ARGV: the earliest that it can be, and what to store if it is earlier or absent.
-- Reply: the time, as a list of one.
local stored = redis.pcall('GET', KEYS[1])
local time = type(stored) == 'string' and tonumber(string.match(stored, '^%d+$') or '')
if not time or time < tonumber(ARGV[1]) then
  redis.call('SET', KEYS[1], ARGV[2])
  time = tonumber(ARGV[2])
end
return {time}
