-- Small models for the specs of the sampler tests.

local mc = require "ergodic"

local samplers = {}

local normal = mc.normal.draw

---A copy of `base` with some fields replaced; `false` removes one.
function samplers.with(base, changes)
  local result = {}
  for _, source in ipairs({ base, changes }) do
    for name, value in pairs(source) do
      result[name] = value or nil
    end
  end
  return result
end

---t ~ N(0, 1) and y ~ N(t, 1), with draws from the posterior that are `width` times too wide and
---`shift` of its standard deviations too high.
function samplers.exact(width, shift)
  local sd = math.sqrt(0.5)
  return {
    genprior = function() return normal(0, 1) end,
    gendata = function(t) return normal(t, 1) end,
    stepMCMC = function(_, y) return normal(y / 2 + (shift or 0) * sd, (width or 1) * sd) end,
  }
end

---A correct chain on `size` standard normals, which changes its state in place.
function samplers.autoregressive(rho, size)
  return {
    genprior = function() return normal(0, 1, size or 1) end,
    stepMCMC = function(x, _, thinning)
      for _ = 1, thinning do
        for i = 1, #x do
          x[i] = normal(rho * x[i], math.sqrt(1 - rho * rho))
        end
      end
      return x
    end,
  }
end

---Calls `body(check, name)` for both tests with both methods. `check(model, opts)` is seeded and small.
function samplers.each_test(body)
  for _, test in ipairs({ "check_mcmc", "check_mcmc_reversible" }) do
    for _, method in ipairs({ "paired", "gandy_scott" }) do
      body(function(model, opts)
        return mc[test](model, samplers.with({ method = method, seed = 1, thinning = 2, n = 300 }, opts or {}))
      end, ("%s by %s"):format(test, method))
    end
  end
end

return samplers
