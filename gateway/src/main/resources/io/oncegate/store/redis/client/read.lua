-- Reads a batch of records, which are the KEYS. The token and the reply are as in write.lua,
-- without a mark.
local clock = redis.call('TIME')
local reply = {ARGV[1], clock[1] * 1000000 + clock[2]}
for n = 1, #KEYS do
  reply[n + 2] = redis.pcall('GET', KEYS[n]) or 0
end
return reply
