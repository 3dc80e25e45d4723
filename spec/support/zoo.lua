-- Kinds of bug that samplers have shipped with. Each entry makes a model, with the bug or without.

local mc = require "ergodic"

local log, exp, sqrt = math.log, math.exp, math.sqrt

local function z()
  return mc.normal.draw(0, 1)
end

local function accepts(log_ratio)
  return log(mc.uniform.draw(0, 1)) < log_ratio
end

local function model(genprior, gendata, step)
  return {
    genprior = genprior,
    gendata = gendata,
    stepMCMC = function(state, y, thinning)
      for _ = 1, thinning do
        state = step(state, y)
      end
      return state
    end,
  }
end

local function normal_model(step)
  return model(z, function(t) return t + z() end, step)
end

local function rate_model(shape, step)
  return model(function() return mc.gamma.draw(shape, 1) end, function(rate) return mc.poisson.draw(rate) end, step)
end

local function log_posterior_of_rate(shape, rate, y)
  return rate > 0 and (shape - 1 + y) * log(rate) - 2 * rate or -math.huge
end

local function rate_ratio(shape, new, old, y)
  return log_posterior_of_rate(shape, new, y) - log_posterior_of_rate(shape, old, y)
end

local zoo = {}

function zoo.missing_hastings_term(bug)
  return rate_model(2, function(rate, y)
    local new = rate * exp(0.8 * z())
    return accepts(rate_ratio(2, new, rate, y) + (bug and 0 or log(new / rate))) and new or rate
  end)
end

function zoo.independence_proposal_not_divided_out(bug)
  local function prior() return mc.beta.draw(2, 2) end
  local function log_weight(p, y) return mc.binomial.logpdf(y, 5, p) + (bug and log(p * (1 - p)) or 0) end
  return model(prior, function(p) return mc.binomial.draw(5, p) end, function(p, y)
    local new = prior()
    return accepts(log_weight(new, y) - log_weight(p, y)) and new or p
  end)
end

function zoo.redraw_until_in_bounds(bug)
  return rate_model(1, function(rate, y)
    local new = rate + z()
    while bug and new <= 0 do
      new = rate + z()
    end
    return accepts(rate_ratio(1, new, rate, y)) and new or rate
  end)
end

function zoo.reflected_correlated_proposal(bug)
  local function reflect(x) return 1 - math.abs(1 - x % 2) end
  return model(function() return mc.uniform.draw(0, 1, 2) end, nil, function(x)
    local shared = z()
    local a, b = x[1] + 0.3 * shared, x[2] + 0.3 * (0.9 * shared + sqrt(0.19) * z())
    if bug then
      return { reflect(a), reflect(b) }
    end
    return (a > 0 and a < 1 and b > 0 and b < 1) and { a, b } or x
  end)
end

local function metropolis(scale, log_ratio, retry)
  return function(x, y)
    repeat
      local new = x + scale * z()
      if accepts(log_ratio(new, x, y)) then
        return new
      end
    until not retry
    return x
  end
end

function zoo.rejected_steps_dropped(bug)
  return rate_model(1, metropolis(1, function(new, old, y) return rate_ratio(1, new, old, y) end, bug))
end

function zoo.rejected_steps_dropped_on_a_normal(bug)
  return normal_model(metropolis(2, function(new, old, y) return (old - y / 2) ^ 2 - (new - y / 2) ^ 2 end, bug))
end

function zoo.stale_cached_density(bug)
  local function density(a, b) return -(a * a + (b - a) ^ 2) / 2 end
  return {
    genprior = function()
      local a = z()
      return { a = a, b = a + z() }
    end,
    stepMCMC = function(p, _, thinning)
      local cached = density(p.a, p.b)
      for _ = 1, thinning do
        p.a = p.b / 2 + sqrt(0.5) * z()
        cached = bug and cached or density(p.a, p.b)
        local new = p.b + z()
        if accepts(density(p.a, new) - cached) then
          p.b, cached = new, density(p.a, new)
        end
      end
      return p
    end,
  }
end

function zoo.tuning_that_never_stops(bug)
  return {
    genprior = function() return mc.gamma.draw(0.5, 1) end,
    stepMCMC = function(x, _, thinning)
      local log_scale = 0
      for _ = 1, thinning do
        local new = x + exp(log_scale) * z()
        local accepted = new > 0 and accepts(-0.5 * log(new / x) - (new - x))
        x = accepted and new or x
        log_scale = log_scale + (bug and (accepted and 1 or 0) - 0.44 or 0)
      end
      return x
    end,
  }
end

function zoo.rate_passed_as_scale(bug)
  return rate_model(2, function(_, y) return mc.gamma.draw(2 + y, bug and 1 / 2 or 2) end)
end

function zoo.nan_accepted(bug)
  return rate_model(2, function(rate, y)
    local new = rate + z()
    local log_ratio = (1 + y) * log(new / rate) - 2 * (new - rate)
    return accepts(bug and math.min(0, log_ratio) or log_ratio) and new or rate
  end)
end

function zoo.data_ignored(bug)
  return normal_model(function(_, y) return bug and z() or y / 2 + sqrt(0.5) * z() end)
end

function zoo.spread_five_percent_short(bug)
  local function draw(scale)
    local first = z()
    return { scale * first, scale * (first + sqrt(3) * z()) }
  end
  return model(function() return draw(1) end, nil, function() return draw(bug and 0.95 or 1) end)
end

-- The last two keep their target, so only a fit shows them.
local seen_by_a_fit = {}

function seen_by_a_fit.periodic_kernel(bug)
  local function coins() return mc.bernoulli.draw(0.5, 2) end
  return model(coins, nil, function(x) return bug and { 1 - x[1], 1 - x[2] } or coins() end)
end

function seen_by_a_fit.one_stream_in_every_chain(bug)
  return {
    genprior = function() return { 0 } end,
    stepMCMC = function(x, _, thinning)
      if bug and x[1] == 0 then
        mc.seed(42)
      end
      for _ = 1, thinning do
        x[1] = z()
      end
      return x
    end,
  }
end

return { seen_by_a_test = zoo, seen_by_a_fit = seen_by_a_fit }
