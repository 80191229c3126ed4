-- What the scripts of the agenda and the outbox share. This file goes before them.
--
-- A queue is two sorted sets in each part. The first scores its entries by when they are due. The
-- second is, for an agenda, the backlog: ids, scored by when they joined it. For an outbox it holds
-- each entry again, followed by a zero byte and the event, all with the score 0. An outbox's entry
-- begins with the event's time, in eight bytes.
--
-- ARGV: the call's token and the replicas, as in joined.lua, then each script's own.
-- Reply: the token, the time in microseconds, then each script's own.
local clock = redis.call('TIME')
local micros = clock[1] * 1000000 + clock[2]
local now = math.floor(micros / 1000)
local reply = {ARGV[1], micros}

local function put(...)
  for _, value in ipairs({...}) do
    reply[#reply + 1] = value
  end
end

-- No write sets a fraction, so a lease's score shows that the entry is as it was taken.
local function lease_score(leased_until)
  return leased_until - 0.5
end

-- Nothing if the key is damaged.
local function events_of(key, entry)
  return redis.pcall('ZRANGE', key, '[' .. entry .. '\0', '(' .. entry .. '\1', 'BYLEX')
end

-- `parts` has a byte for each. A script that looks at many cannot declare their keys, which lie in
-- many slots. It gets an error for one that has left this server.
local function key_in(parts, n, name)
  return string.format('og:{%02x}:', string.byte(parts, n)) .. name
end

