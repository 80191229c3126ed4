-- One step of a write whose keys lie on two servers, because their slot is being moved.
--
-- KEYS: the one key that the step concerns.
-- ARGV: the call's token and the replicas, as in joined.lua, then one of
--   "stamp"   and what it must be, or "*" for any
--   "mark"    the gateway's name, and the lowest that its mark may be
--   "file"    a member of the index, and its score
--   "unfile"  an id
-- Reply: the token, the time in microseconds, and 1 for yes or done, else 0.
local key, step, yes = KEYS[1], ARGV[3], true
if step == 'stamp' then
  local stamp = redis.pcall('GET', key)
  yes = stamp == ARGV[4] or (stamp and ARGV[4] == '*')
elseif step == 'mark' then
  yes = (mark_of(key, ARGV[4]) or math.huge) >= tonumber(ARGV[5])
elseif step == 'file' then
  yes = file(key, ARGV[4], ARGV[5], true)
else
  unfile(key, ARGV[4])
end
local clock = redis.call('TIME')
return {ARGV[1], clock[1] * 1000000 + clock[2], yes and 1 or 0}
