-- Reads one part.
--
-- KEYS: its stamp and its marks; or none, which only loads the script.
-- ARGV: the gateway's name.
-- Reply: the stamp or nothing, the gateway's mark, and the time in microseconds.
if #KEYS == 0 then
  return {}
end
local clock = redis.call('TIME')
local mark = mark_of(KEYS[2], ARGV[1])
return {redis.call('GET', KEYS[1]) or '', mark, clock[1] * 1000000 + clock[2]}
