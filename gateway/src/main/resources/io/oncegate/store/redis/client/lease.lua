-- Takes one part's earliest entries that are due.
--
-- KEYS: the queue and, for an outbox, its events.
-- ARGV: the most to take, and the lease in milliseconds.
-- Reply: each entry, and then its event or nothing.
for _, entry in ipairs(redis.call('ZRANGE', KEYS[1], '-inf', now, 'BYSCORE', 'LIMIT', 0, ARGV[3])) do
  local event = KEYS[2] and events_of(KEYS[2], entry)[1]
  redis.call('ZADD', KEYS[1], lease_score(now + ARGV[4]), entry)
  put(entry, event and string.sub(event, #entry + 2) or '')
end
return reply
