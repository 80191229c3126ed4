-- What is stored beside a record, if and only if the record is. Redis cannot undo a script, so
-- whatever could fail is tried before the record is written. This file goes before write.lua.
--
-- A side write has a key, an action, a score and a value. The actions are:
--   "audit"   adds an entry to the audit log; the score is its time
--   "set"     stores a string
--   "add"     adds a member to a sorted set; the score -1 stands for the present time
--   "offer"   the same, but the write goes on without it if the key is damaged
--   "note"    the same, for a set that only the gauges read, so the write always goes on
--   "remove"  removes a member
--   "delete"  deletes the key
-- Removals come last. In a slot that is being moved, a key is out of reach once it is empty.
local function is_wrong_type(failure)
  return string.sub(failure.err, 1, 9) == 'WRONGTYPE'
end

local function not_a_set(code, key, failure)
  return is_wrong_type(failure)
    and {err = code .. ' ' .. key .. ' is not a sorted set. Rename or delete that key, and try again'}
    or failure
end

-- Entries of one millisecond get rising scores, so that a score names one entry and a record's
-- verdicts stay in order. No two entries are equal, since each holds a new revision.
local function add_audit(side)
  local first = side.score * 1000
  local earlier = redis.pcall('ZCOUNT', side.key, first, first + 999)
  local added = type(earlier) == 'number' and redis.pcall('ZADD', side.key, first + earlier, side.value)
    or earlier
  return type(added) == 'table' and not_a_set('BADAUDIT', side.key, added)
end

-- Returns an error if a side write cannot be made. Else it has added the audit entry, which is the
-- one that can be taken back.
local function begin_sides(sides)
  for _, side in ipairs(sides) do
    if side.action == 'add' then
      local score = redis.pcall('ZSCORE', side.key, '')
      if type(score) == 'table' then
        return not_a_set('BADQUEUE', side.key, score)
      elseif not redis.acl_check_cmd('ZADD', side.key, '0', '') then
        return {err = 'NOPERM this user may not run ZADD on ' .. side.key}
      end
    elseif side.action == 'offer' then
      local score = redis.pcall('ZSCORE', side.key, '')
      if type(score) == 'table' and not is_wrong_type(score) then
        return score
      end
    end
  end
  return sides[1].action == 'audit' and add_audit(sides[1])
end

local function abandon_sides(sides)
  if sides[1].action == 'audit' then
    redis.call('ZREM', sides[1].key, sides[1].value)
  end
end

-- A key of another type holds nothing to remove.
local function finish_sides(sides, now)
  for _, side in ipairs(sides) do
    local action = side.action
    if action == 'set' then
      redis.call('SET', side.key, side.value)
    elseif action == 'add' then
      redis.call('ZADD', side.key, side.score == '-1' and now or side.score, side.value)
    elseif action == 'offer' or action == 'note' then
      redis.pcall('ZADD', side.key, side.score, side.value)
    elseif action == 'remove' then
      redis.pcall('ZREM', side.key, side.value)
    elseif action == 'delete' then
      redis.pcall('DEL', side.key)
    end
  end
end

