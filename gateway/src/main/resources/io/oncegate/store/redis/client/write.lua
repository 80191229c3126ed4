-- Compare-and-set on a batch of records.
--
-- KEYS: for each write, the record and its bucket's index. Then each side write's key. Then, if
-- any write is a claim or creates its key, the stamp and the marks of their part. While a slot is
-- being moved: one record alone, and then "*" below says that the stamp and the mark have been checked.
-- ARGV: the call's token; the replicas, as in joined.lua; the stamp that claims must find, "*" for
-- any, or nothing if only resends may be claimed; the gateway's name; the lowest that its mark may
-- be; the size up to which a record is returned; the number of writes; then for each write:
--   change     "o" (store an open record), "r" (a resend's claim), "c" (a closed record), "w" or "a"
--              (an open or a closed one that WAIT will follow) or "d" (delete); then the six bytes of
--              the expected revision, or nothing if the record must be absent
--   value      the new record; or nothing, to ask only whether it would be written
--   member     its entry in the index; for a deletion only the id
--   time       the entry's score, or when a closed record expires
--   not_after  a claim's deadline, else empty
-- and for each side write (see sides.lua): the number of its write, its action, score and value.
-- Reply: the token, the time in microseconds, then for each write WRITTEN, LATE, ABSENT, UNCLEARED,
-- WOULD_WRITE, the record that was found instead, or an error that says why nothing was written.
-- Last comes the gateway's new mark, or 0.
local ABSENT, WRITTEN, LATE, UNCLEARED, WOULD_WRITE = 0, 1, 2, 3, 4
local call, try, sub, type = redis.call, redis.pcall, string.sub, type
local KEYS, ARGV = KEYS, ARGV

-- As RecordCodec.revisionOf, so that an operator can replace any damaged value.
local function revision(stored)
  local bytes = sub(stored, 2, 7)
  return (#bytes < 6 or bytes == '\0\0\0\0\0\0') and '\255\255\255\255\255\255' or bytes
end

local function bad_index(index)
  return {err = 'BADINDEX ' .. index .. ' is not a sorted set'}
end

-- Changes nothing, but adds to the log that replicas follow.
local function touch(key, index, stored, size)
  if size and index and file(index, '', 0) then
    call('ZREM', index, '')
  else
    call('SET', key, size and call('GET', key) or stored, 'KEEPTTL')
  end
end

local clock = call('TIME')
local micros = clock[1] * 1000000 + clock[2]
local reply = {ARGV[1], micros}

local writes, sides_of = tonumber(ARGV[7]), {}
local next_key = 2 * writes + 1
for at = 5 * writes + 8, #ARGV, 4 do
  local n = tonumber(ARGV[at])
  sides_of[n] = sides_of[n] or {}
  table.insert(sides_of[n], {key = KEYS[next_key], action = ARGV[at + 1], score = ARGV[at + 2], value = ARGV[at + 3]})
  next_key = next_key + 1
end
local stamp, marks, waived = KEYS[next_key], KEYS[next_key + 1], ARGV[3] == '*'
local cleared, claimed, mark, listed = #KEYS == 1 and waived, false, nil, false
local found_stamp = stamp and try('GET', stamp)
if not waived and ARGV[3] ~= '' and found_stamp == ARGV[3] then
  mark, listed = mark_of(marks, ARGV[4])
  cleared = not mark or mark >= tonumber(ARGV[5])
end

for n = 1, writes do
  local key, index, at = KEYS[2 * n - 1], KEYS[2 * n], 5 * n + 3
  local change, value, member, time, not_after =
    ARGV[at], ARGV[at + 1], ARGV[at + 2], ARGV[at + 3], ARGV[at + 4]
  local late = not_after ~= '' and micros >= (not_after + 1) * 1000
  local sides, result = sides_of[n], nil

  -- A new key needs no separate read. If Redis refuses the write, the path below still replays.
  if cleared and change == 'o' and value ~= '' and not late and not sides then
    local set = try('SET', key, value, 'NX')
    if set and set.ok then
      result = (not index or file(index, member, time)) and WRITTEN or bad_index(index)
      if result ~= WRITTEN then
        call('DEL', key)
      end
    end
  end

  if not result then
    local kind, expected = sub(change, 1, 1), sub(change, 2)
    local stored, size = look(key, tonumber(ARGV[6]))
    if type(stored) == 'table' then
      result = stored
    elseif stored and (expected == '' or revision(stored) ~= expected) then
      -- It may be this very write, from a call whose WAIT failed. WAIT covers the log only as far as
      -- its own connection's last change, so one is made.
      if kind == 'a' or kind == 'w' then
        touch(key, index, stored, size)
      end
      result = found(stored, size)
    elseif not stored and expected ~= '' then
      result = ABSENT
    elseif late then
      result = LATE
    elseif not_after ~= '' and not (cleared or waived or kind == 'r') then
      result = type(found_stamp) == 'table' and {err = 'BADSTAMP ' .. stamp .. ' is not a string'}
        or UNCLEARED
    elseif not (stored or cleared or kind == 'd' or found_stamp) then
      -- A key without a stamp beside it would pass for one that an earlier release has left.
      result = UNCLEARED
    elseif kind == 'd' then
      if sides and not stored and sides[1].action == 'audit' then
        -- No verdict has changed anything.
        sides = #sides > 1 and {unpack(sides, 2)}
      end
      result = sides and begin_sides(sides) or WRITTEN
      if result == WRITTEN then
        if not stored then
          -- So that WAIT covers the write which removed it.
          call('SET', key, '')
        end
        call('DEL', key)
        if stored and index then
          unfile(index, member)
        end
      end
    elseif index and not_after ~= '' and (kind == 'o' or kind == 'r')
        and type(try('ZSCORE', index, member)) == 'table' then
      -- Nothing is sent on a claim that no list would show.
      result = bad_index(index)
    elseif value == '' then
      result = WOULD_WRITE
    else
      -- A full Redis refuses a claim's first write, which is this one, and so gets no side write.
      local open, refused = kind == 'o' or kind == 'r' or kind == 'w', sides and begin_sides(sides)
      local set = refused or open and try('SET', key, value) or try('SET', key, value, 'PXAT', time)
      if set.err then
        if sides and not refused then
          abandon_sides(sides)
        end
        result = set
      else
        -- An outcome is recorded even if its index is damaged.
        if index and open then
          file(index, member, time, stored)
        elseif index and try('ZREM', index, member) == 0 and stored then
          unfile(index, member)
        end
        result = WRITTEN
      end
    end
  end

  if sides and result == WRITTEN then
    finish_sides(sides, math.floor(micros / 1000))
  end
  reply[n + 2] = result
  claimed = claimed or result == WRITTEN
end

reply[writes + 3] = 0
if cleared and claimed and mark then
  -- It must rise even if the clock was set back.
  reply[writes + 3] = math.max(micros, mark + 1)
  call('ZADD', marks, reply[writes + 3], ARGV[4])
  if not listed and mark > 0 then
    call('ZREM', marks, call('ZRANGE', marks, 0, 0)[1])
  end
end
return reply
