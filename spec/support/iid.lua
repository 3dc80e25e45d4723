-- Samplers and assertions that the specs of the iid, Bernoulli and calibration tests share.

local assert = require "luassert"

local helpers = {}

---A sampler of one family.
function helpers.draws(family, a, b)
  if b then
    return function(n) return family.draw(a, b, n) end
  end
  return function(n) return family.draw(a, n) end
end

---A sampler from a function that makes one draw.
function helpers.each(draw)
  return function(n)
    local values = {}
    for i = 1, n do
      values[i] = draw()
    end
    return values
  end
end

---The sampler with its 17th draw replaced.
function helpers.spoiled(sampler, value)
  return function(n)
    local values = sampler(n)
    values[17] = value
    return values
  end
end

function helpers.contains(result, ...)
  for _, text in ipairs({ ... }) do
    assert.matches(text, tostring(result), 1, true)
  end
end

---Asserts that the call raises an error with this text, at a line of the spec.
function helpers.refuses(text, check, ...)
  local ok, message = pcall(check, ...)
  assert.is_false(ok)
  helpers.contains(message, text)
  assert.matches("^[./]*spec/", message)
end

---Counts each verdict of `check(..., opts)` over seeds 1 to `seeds`.
function helpers.verdicts(check, seeds, opts, ...)
  local counts = { pass = 0, fail = 0, untested = 0 }
  local arguments = { ... }
  arguments[#arguments + 1] = opts
  for seed = 1, seeds do
    opts.seed = seed
    local verdict = check(table.unpack(arguments)).verdict
    counts[verdict] = counts[verdict] + 1
  end
  return counts
end

---A test whose true rate is 0.05 exceeds 73 alarms with chance 0.0007.
function helpers.few_alarms(check, opts, ...)
  opts.level = 0.05
  local alarms = 1000 - helpers.verdicts(check, 1000, opts, ...).pass
  assert(alarms <= 73, alarms .. " false alarms")
  return alarms
end

return helpers
