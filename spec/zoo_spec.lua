-- Default options and default statistics throughout, so the level is 1e-5.

local mc = require "ergodic"
local zoo = require "spec.support.zoo"

local function each(entries, body)
  local names = {}
  for name in pairs(entries) do
    names[#names + 1] = name
  end
  table.sort(names)
  for _, name in ipairs(names) do
    it(name:gsub("_", " ") .. " is caught, and its twin passes", function() body(entries[name]) end)
  end
end

describe("by a test,", function()
  each(zoo.seen_by_a_test, function(make)
    assert.equal("fail", mc.check_mcmc(make(true), { seed = 1 }).verdict)
    mc.expect_mcmc(make(false), { seed = 1 })
  end)
end)

describe("by a fit,", function()
  each(zoo.seen_by_a_fit, function(make)
    assert.is_false(mc.sample(make(true), { seed = 1 }).converged)
    assert.is_true(mc.sample(make(false), { seed = 1 }).converged)
  end)
end)
