-- Reads a batch of records or kept requests, which are the KEYS.
--
-- ARGV: the call's token; the replicas, as in joined.lua; and the size up to which a value is
-- returned, or 0 for any.
-- Reply: as in write.lua, without a mark.
local clock = redis.call('TIME')
local reply = {ARGV[1], clock[1] * 1000000 + clock[2]}
for n = 1, #KEYS do
  reply[n + 2] = found(look(KEYS[n], tonumber(ARGV[3]))) or 0
end
return reply
