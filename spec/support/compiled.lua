-- Checks a compiled density against its closure, and its gradient against finite differences.

local assert = require "luassert"
local compile = require "ergodic.compile"
local mc = require "ergodic"

local support = {}

function support.points(count, dim, lo, hi)
  local points = {}
  for i = 1, count do
    points[i] = mc.uniform.draw(lo, hi, dim)
  end
  return points
end

-- Five-point differences of the closure: good to about 1e-9 for smooth densities of order 1.
function support.slope(f, x, i, step)
  local function at(steps)
    local moved = table.move(x, 1, #x, 1, {})
    moved[i] = x[i] + steps * step
    return f(moved)
  end
  return (8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * step)
end

-- Returns the path. The points that are checked are not those that it was compiled with.
function support.check(f, dim, lo, hi)
  local compiled = assert(compile.density(f, support.points(4, dim, lo, hi)))
  assert.equal(1, #compiled.paths)
  local path = compiled.paths[1]
  for _, x in ipairs(support.points(2, dim, lo, hi)) do
    local expected, slopes = f(x), {}
    for i = 1, dim do
      slopes[i] = support.slope(f, x, i, 1e-5)
    end
    local size = 1 + math.abs(expected)
    assert.near(expected, path:value(x), 1e-11 * size)
    for _, lanes in ipairs({ 2, 4, 8 }) do
      local value, gradient = path:gradient(x, lanes)
      assert.near(expected, value, 1e-11 * size)
      for i = 1, dim do
        assert.near(slopes[i], gradient[i], 1e-7 * (size + math.abs(slopes[i])), "slope " .. i)
      end
    end
  end
  return path
end

-- The compiled form's instructions, with the lanes or steps of each kind added up.
function support.work(path)
  local work = setmetatable({}, { __index = function() return 0 end })
  for name, count in tostring(path):gmatch("(%S+) (%d+)") do
    work[name] = work[name] + tonumber(count)
  end
  return work
end

return support
