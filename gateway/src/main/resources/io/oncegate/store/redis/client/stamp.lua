-- Compare-and-set on one part's stamp. An equal one is written again, so that WAIT covers it.
--
-- KEYS: as in survey.lua.
-- ARGV: the expected stamp or nothing, and the new one.
-- Reply: 1 if it was written, else 0.
if #KEYS == 0 or (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then
  return {0}
end
redis.call('SET', KEYS[1], ARGV[2])
return {1}
