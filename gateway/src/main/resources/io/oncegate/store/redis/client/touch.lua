-- Changes nothing, but adds to the log that replicas follow: WAIT covers that log only as far as its
-- own connection's last change. This file goes before read.lua.
local scratch = KEYS[1] .. ':touch'
if redis.pcall('SET', scratch, '').ok then
  redis.call('DEL', scratch)
else
  -- The slot is being moved, so only the script's own key is within reach.
  local stored = redis.call('GET', KEYS[1])
  redis.call('SET', KEYS[1], stored or '', 'KEEPTTL')
  if not stored then
    redis.call('DEL', KEYS[1])
  end
end

