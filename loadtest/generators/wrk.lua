-- One pass of load from one wrk thread. The arguments are name=value; Wrk.java passes them.
--
-- wrk alone would hang up on its last requests, and the provider's count could then be checked only
-- roughly. This script stops sending instead, waits for every answer, and then asks for SIGINT.

local ffi = require "ffi"
ffi.cdef [[
  typedef struct { long seconds; long nanos; } moment;
  int clock_gettime(int clock, moment *now);
  intptr_t signal(int signal, intptr_t handler);
]]
local CLOCK_MONOTONIC = ffi.os == "OSX" and 6 or 1
local SIGINT, SIG_IGN = 2, 1
local ID_BYTES = 48
local RETRY_DISTANCE = 1000
local STORM_KEYS, STORM_COPIES = 8, 100

local moment = ffi.new("moment")
local function now()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, moment)
  return tonumber(moment.seconds) + tonumber(moment.nanos) / 1e9
end

-- Globals, because done() can read only those.
sent, keys, elapsed = 0, 0, 0
wrong, replayed, different, example = 0, 0, 0, ""

local plan = {}
local parts = {}
local pattern, started
local idle = 0

-- Each gives the number of the key for request n, and leaves no gaps in the numbers.
local patterns = {
  fresh = function(n)
    return n
  end,
  cycle = function(n)
    return n % plan.keys
  end,
  mix = function(n)
    local retry = n % 10 == 9 and keys > plan.connections
    return retry and math.max(0, keys - RETRY_DISTANCE) or keys
  end,
  storm = function(n)
    return math.floor(n / (STORM_KEYS * STORM_COPIES)) * STORM_KEYS + n % STORM_KEYS
  end,
}

local seen = {}
local function inspect(status, headers, body)
  if status < 200 or status > 299 or (plan.answer_bytes > 0 and #body ~= plan.answer_bytes) then
    wrong = wrong + 1
    example = status .. " " .. body:sub(1, 300):gsub("%c", " ")
    return
  end
  for name in pairs(headers) do
    if name:lower() == "idempotent-replayed" then
      replayed = replayed + 1
      break
    end
  end
  local id = body:sub(1, ID_BYTES)
  if not seen[id] then
    seen[id] = true
    different = different + 1
  end
end

local function build(number)
  local key = plan.prefix .. string.format("%012d", number)
  if parts[3] then
    return parts[1] .. key .. parts[2] .. key .. parts[3]
  end
  return parts[1] .. key .. parts[2]
end

function init(args)
  -- A short pass can end before wrk has installed its own handler.
  ffi.C.signal(SIGINT, SIG_IGN)
  for _, arg in ipairs(args) do
    local name, value = arg:match("^([%w_]+)=(.*)$")
    plan[name] = tonumber(value) or value
  end
  pattern = patterns[plan.pattern]
  local file = assert(io.open(plan.body, "rb"))
  local text = wrk.format("POST", nil, nil, file:read("*a"))
  file:close()
  for part in (text .. plan.placeholder):gmatch("(.-)" .. plan.placeholder) do
    parts[#parts + 1] = part
  end
  -- With no response() wrk skips the parsing of headers and bodies, which is most of its work.
  if plan.inspect == "true" then
    response = inspect
  end
end

local checked = false
function request()
  -- wrk parses one request before it starts, and does not send it.
  if not checked then
    checked = true
    return build(0)
  end
  local time = now()
  started = started or time
  if sent >= plan.requests or time - started >= plan.seconds then
    -- An empty request leaves the connection idle, so each connection comes here once.
    idle = idle + 1
    elapsed = time - started
    if idle == plan.connections then
      print("drained")
      io.stdout:flush()
    end
    return ""
  end
  local number = pattern(sent)
  sent = sent + 1
  keys = math.max(keys, number + 1)
  return build(number)
end

local worker
function setup(thread)
  worker = thread
end

function done(summary, latency)
  local errors = summary.errors
  local figures = {
    sent = worker:get("sent"),
    keys = worker:get("keys"),
    seconds = worker:get("elapsed"),
    answered = summary.requests,
    bytes = summary.bytes,
    wrong = math.max(errors.status, worker:get("wrong")),
    broken = errors.connect + errors.read + errors.write + errors.timeout,
    replayed = worker:get("replayed"),
    different = worker:get("different"),
    example = worker:get("example"),
    p50 = latency:percentile(50) / 1000,
    p99 = latency:percentile(99) / 1000,
    p999 = latency:percentile(99.9) / 1000,
  }
  for name, value in pairs(figures) do
    print("figure " .. name .. "=" .. value)
  end
end
