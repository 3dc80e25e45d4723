-- More samplers with a bug of size b, written after the paired method was tuned. b = 0 is correct.
-- `guess` is only where the search for the smallest bug that is caught starts.

local mc = require "ergodic"

local normal, random, exp = mc.normal.draw, math.random, math.exp

-- Three coins seen through noise. One step redraws one coin, and overrates its observation.
local function coins(b)
  return {
    genprior = function() return mc.bernoulli.draw(0.5, 3) end,
    gendata = function(x) return normal(x, 1) end,
    stepMCMC = function(x, y, thinning)
      for _ = 1, thinning do
        local i = random(3)
        x[i] = mc.bernoulli_logit.draw((1 + b) * (y[i] - 0.5))
      end
      return x
    end,
  }
end

-- Metropolis on 1 to 6, with a proposal that leans upwards and no Hastings ratio for that.
local function die(b)
  return {
    genprior = function() return random(6) end,
    gendata = function(k) return mc.poisson.draw(k) end,
    stepMCMC = function(k, y, thinning)
      for _ = 1, thinning do
        local new = k + (random() < 0.5 * (1 + b) and 1 or -1)
        if new >= 1 and new <= 6 and random() < (new / k) ^ y * exp(k - new) then
          k = new
        end
      end
      return k
    end,
    test = function(k, y) return { k = k, loglik = mc.poisson.logpdf(y, k) } end,
  }
end

-- Exact draws of a probability, with b successes too many.
local function proportion(b)
  return {
    genprior = function() return mc.beta.draw(2, 2) end,
    gendata = function(p) return mc.binomial.draw(5, p) end,
    stepMCMC = function(_, y) return mc.beta.draw(2 + y + b, 7 - y) end,
    test = function(p, y) return { p = p, loglik = mc.binomial.logpdf(y, 5, p) } end,
  }
end

-- Gibbs for a line with unknown noise; the precision's shape is b too large.
local function line(b)
  local x = { -2, -1, 0, 1, 2 }
  local function residuals(p, y)
    local r = {}
    for i = 1, 5 do
      r[i] = y[i] - p.level - p.slope * x[i]
    end
    return r
  end
  return {
    genprior = function() return { level = normal(0, 1), slope = normal(0, 1), precision = mc.gamma.draw(3, 3) } end,
    gendata = function(p)
      local y = {}
      for i = 1, 5 do
        y[i] = normal(p.level + p.slope * x[i], p.precision ^ -0.5)
      end
      return y
    end,
    stepMCMC = function(p, y, thinning)
      for _ = 1, thinning do
        local of_level, of_slope = 1 + 5 * p.precision, 1 + 10 * p.precision
        p.level = normal(p.precision * mc.sum(y) / of_level, of_level ^ -0.5)
        p.slope = normal(p.precision * mc.dot(x, y) / of_slope, of_slope ^ -0.5)
        local r = residuals(p, y)
        p.precision = mc.gamma.draw(5.5 + b, 3 + mc.dot(r, r) / 2)
      end
      return p
    end,
    test = function(p, y)
      local loglik = mc.normal.logpdf(residuals(p, y), 0, p.precision ^ -0.5)
      return { level = p.level, slope = p.slope, precision = p.precision, loglik = loglik }
    end,
  }
end

-- Gibbs for four groups around a common mean; each group is pulled towards it too hard.
local function groups(b)
  return {
    genprior = function()
      local mean = normal(0, 1)
      return { mean = mean, group = normal(mean, 1, 4) }
    end,
    gendata = function(p) return normal(p.group, 1) end,
    stepMCMC = function(p, y, thinning)
      for _ = 1, thinning do
        p.mean = normal(mc.sum(p.group) / 5, 5 ^ -0.5)
        for j = 1, 4 do
          p.group[j] = normal(((1 + b) * p.mean + y[j]) / (2 + b), (2 + b) ^ -0.5)
        end
      end
      return p
    end,
  }
end

-- Births and deaths of a Poisson number of points; births are accepted too easily.
local function points(b)
  return {
    genprior = function() return normal(0, 1, mc.poisson.draw(3)) end,
    stepMCMC = function(x, _, thinning)
      for _ = 1, thinning do
        if random() < 0.5 then
          x[#x + 1] = random() < 3 * (1 + b) / (#x + 1) and normal(0, 1) or nil
        elseif random() < #x / 3 then
          x[#x] = nil
        end
      end
      return x
    end,
  }
end

return {
  { name = "coins", thinning = 1, guess = 1, model = coins },
  { name = "die", thinning = 1, guess = 0.3, model = die },
  { name = "proportion", thinning = 1, guess = 0.3, model = proportion },
  { name = "line", thinning = 1, guess = 0.3, model = line },
  { name = "groups", thinning = 1, guess = 0.2, model = groups },
  { name = "points", thinning = 5, guess = 0.3, model = points },
}
