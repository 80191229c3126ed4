-- Turns the call away if a replica has joined since the gateway last looked, because that one would
-- not be waited for. This file goes before the scripts that use it.
--
-- ARGV[2]: how many online replicas the gateway knows of, or -1 if that does not matter.
if ARGV[2] ~= '-1' then
  local info = redis.pcall('INFO', 'replication')
  if type(info) == 'string' and select(2, info:gsub('state=online', '')) > tonumber(ARGV[2]) then
    return redis.error_reply('TRYAGAIN a replica has joined')
  end
end

