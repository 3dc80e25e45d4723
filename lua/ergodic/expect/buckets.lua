-- Named, overlapping ranges of a probability, some of which pass a test.

local errors = require "ergodic.base.errors"

local MOST_BUCKETS = 1000

local buckets = {}

---@class ergodic.Bucket
---@field name string
---@field lo number
---@field hi number
---@field ok? boolean

---@param call string
---@param index integer
---@param given any
---@return ergodic.Bucket
local function check_bucket(call, index, given)
  local name, lo, hi = table.unpack(type(given) == "table" and given or {}, 1, 3)
  if type(name) ~= "string" or type(lo) ~= "number" or type(hi) ~= "number" then
    errors.raise('%s: buckets[%d] must be { name, lo, hi }, such as { "ok", 0.94, 0.96 }', call, index)
  elseif not (lo >= 0 and lo < hi and hi <= 1) then
    errors.raise("%s: buckets[%d] must have 0 <= lo < hi <= 1, got %s and %s", call, index, lo, hi)
  end
  return { name = name, lo = lo, hi = hi }
end

---Where two buckets only touch, a probability on their common end would never be decided.
---@param call string
---@param sorted ergodic.Bucket[]
local function check_cover(call, sorted)
  local reached = 0
  for _, bucket in ipairs(sorted) do
    if bucket.lo > reached then
      errors.raise("%s: buckets must overlap and cover 0 to 1, but none covers %s to %s", call, reached, bucket.lo)
    elseif bucket.lo == reached and reached > 0 then
      errors.raise("%s: buckets must overlap, but they only touch at %s", call, reached)
    end
    reached = math.max(reached, bucket.hi)
  end
  if reached < 1 then
    errors.raise("%s: buckets must cover 0 to 1, but none covers %s to 1", call, reached)
  end
end

---@param call string
---@param list ergodic.Bucket[]
---@param ok any[]
local function mark_ok(call, list, ok)
  if rawlen(ok) == 0 then
    errors.raise("%s: ok must name at least one bucket", call)
  end
  for index = 1, rawlen(ok) do
    local found = false
    for _, bucket in ipairs(list) do
      if bucket.name == ok[index] then
        bucket.ok, found = true, true
      end
    end
    if not found then
      errors.raise("%s: ok names %s, but no bucket has that name", call, errors.describe(ok[index]))
    end
  end
end

---Checks the user's buckets, and returns them from left to right.
---@param call string
---@param given table
---@param ok string|string[]
---@return ergodic.Bucket[]
function buckets.check(call, given, ok)
  if rawlen(given) > MOST_BUCKETS then
    errors.raise("%s: there can be at most %d buckets, got %d", call, MOST_BUCKETS, rawlen(given))
  end
  local list = {}
  for index = 1, rawlen(given) do
    list[index] = check_bucket(call, index, given[index])
  end
  table.sort(list, function(a, b) return a.lo < b.lo or (a.lo == b.lo and a.hi < b.hi) end)
  check_cover(call, list)
  mark_ok(call, list, type(ok) == "table" and ok or { ok })
  return list
end

---The distinct bucket ends other than 0 and 1, in rising order.
---@param list ergodic.Bucket[]
---@return number[]
function buckets.inner_ends(list)
  local ends, seen = {}, { [0] = true, [1] = true }
  for _, bucket in ipairs(list) do
    for _, value in ipairs({ bucket.lo, bucket.hi }) do
      if not seen[value] then
        ends[#ends + 1], seen[value] = value, true
      end
    end
  end
  table.sort(ends)
  return ends
end

---A bucket that holds all of lo to hi; one that passes, if there is a choice.
---@param list ergodic.Bucket[]
---@param lo number
---@param hi number
---@return ergodic.Bucket?
function buckets.holding(list, lo, hi)
  local found = nil
  for _, bucket in ipairs(list) do
    if bucket.lo <= lo and hi <= bucket.hi and (bucket.ok or not found) then
      found = bucket
    end
  end
  return found
end

---The passing bucket closest to `rate`, and its point closest to `rate`.
---@param list ergodic.Bucket[]
---@param rate number
---@return ergodic.Bucket
---@return number
function buckets.nearest_ok(list, rate)
  local nearest, point = nil, math.huge
  for _, bucket in ipairs(list) do
    local clamped = math.min(math.max(rate, bucket.lo), bucket.hi)
    if bucket.ok and math.abs(clamped - rate) < math.abs(point - rate) then
      nearest, point = bucket, clamped
    end
  end
  return assert(nearest), point
end

return buckets
