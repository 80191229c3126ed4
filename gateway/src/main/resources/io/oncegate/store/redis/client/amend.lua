-- Changes entries in one part of a queue.
--
-- KEYS: the queue's two sets and, if an entry is woken, the part's list of queues.
-- ARGV: the queue's name; then for each change the entry, the end of the lease that it must still
-- have or nothing, and one of
--   a time    when it is to be due
--   "wake"    which makes it due now, and adds it if need be
--   "remove"
local is_outbox = string.sub(ARGV[3], 1, 7) == 'outbox:'
for at = 4, #ARGV, 3 do
  local entry, leased_until, change = ARGV[at], ARGV[at + 1], ARGV[at + 2]
  if change == 'wake' then
    redis.call('ZADD', KEYS[1], now, entry)
    redis.pcall('ZADD', KEYS[3], 0, ARGV[3])
  elseif leased_until == '' or tonumber(redis.call('ZSCORE', KEYS[1], entry)) == lease_score(leased_until) then
    if change ~= 'remove' then
      redis.call('ZADD', KEYS[1], 'XX', change, entry)
    else
      redis.call('ZREM', KEYS[1], entry)
      for _, member in ipairs(is_outbox and events_of(KEYS[2], entry) or {entry}) do
        redis.pcall('ZREM', KEYS[2], member)
      end
    end
  end
end
return reply
