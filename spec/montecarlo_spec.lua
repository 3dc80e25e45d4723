-- Each comparison of draws with a cdf has level 2e-6; each mean is allowed 5 standard errors.
local core = require "ergodic.core"
local goodness = require "spec.support.goodness"
local mc = require "ergodic"
local near = require "spec.support.near"

local huge = math.huge

local function semicircle(x) return math.sqrt(1 - x * x) end
local function semicircle_cdf(x) return 0.5 + (x * semicircle(x) + math.asin(x)) / math.pi end
local function identity(x) return x end
local function constant(value) return function() return value end end
local function cauchy(n) return mc.cauchy.draw(0, 1, n) end
local function normal(n) return mc.normal.draw(0, 1, n) end

before_each(function() mc.seed(5) end)

describe("mc.rejection", function()
  it("samples under a flat top", function()
    local sampler = mc.rejection { pdf = semicircle, lo = -1, hi = 1, max = 1 }
    goodness.at({ -0.99, -0.6, 0, 0.3, 0.9 }, sampler(50000), semicircle_cdf)
    assert.same({ 0, 1, 5000 }, { #sampler(0), #sampler(1), #sampler(5000) })
  end)

  it("samples an unbounded target under an envelope, also in logs", function()
    local function envelope(x) return 2 * math.exp(-0.5) / (1 + x * x) end
    local function bell(x) return math.exp(-x * x / 2) end
    local plain = mc.rejection { pdf = bell, proposal = cauchy, envelope = envelope }
    local logs = mc.rejection {
      logpdf = function(x) return -x * x / 2 - 2000 end, proposal = cauchy,
      logenvelope = function(x) return math.log(envelope(x)) - 2000 end,
    }
    goodness.family(plain(30000), mc.normal, 0, 1)
    goodness.family(logs(30000), mc.normal, 0, 1)
  end)

  it("samples points of a box", function()
    local function disc(x) return mc.dot(x, x) < 1 and 1 or 0 end
    local points = mc.rejection { pdf = disc, lo = { -1, -1 }, hi = { 1, 1 }, max = 1 } (20000)
    goodness.at({ -0.9, -0.3, 0.5 }, mc.matvec(points, { 0.6, 0.8 }), semicircle_cdf)
  end)

  it("refuses a density above its bound, or one that is no density", function()
    local function draw(pdf) return function() mc.rejection { pdf = pdf, lo = 0, hi = 1, max = 0.9 } (1000) end end
    assert.error_matches(draw(identity), "mc.rejection: pdf is 0.9%d* at 0.9%d*, above max")
    for _, wrong in ipairs { -1, 0 / 0, "1", false } do
      assert.error_matches(draw(constant(wrong)), "pdf must return a number, at least 0")
    end
    assert.matches("^spec/montecarlo_spec.lua:%d+: ", select(2, pcall(draw(identity))))
    assert.error_matches(function() mc.rejection { pdf = math.abs, proposal = cauchy, envelope = constant() } (1) end,
      "envelope must return a finite number, got nil")
    assert.error_matches(function() mc.rejection { pdf = identity, lo = 0, hi = 1 } end, "got { pdf, lo, hi }")
    assert.error_matches(function() mc.rejection { pdf = identity, lo = 1, hi = 0, max = 1 } end, "lo must be below hi")
  end)

  it("gives up on a density that is 0 everywhere #slow", function()
    assert.error_matches(function() mc.rejection { pdf = constant(0), lo = 0, hi = 1, max = 1 } (1) end, "none of")
  end)
end)

describe("mc.inversion", function()
  -- Draw i is the quantile of the stream's uniform i, so the error in probability can be measured.
  local function worst_error(sampler, cdf)
    mc.seed(1)
    local uniforms = mc.uniform.draw(0, 1, 20000)
    mc.seed(1)
    local worst = 0
    for i, x in ipairs(sampler(20000)) do
      worst = math.max(worst, math.abs(cdf(x) - uniforms[i]))
    end
    return worst
  end

  for name, case in pairs {
    ["a narrow peak"] = { mc.normal, 3, 0.1, -1e3, 1e3 },
    ["tiny units"] = { mc.normal, 1e-39, 1e-40, 0, 1e-38 },
    ["poles at both ends"] = { mc.beta, 0.5, 0.5, 0, 1 },
    ["a strong pole"] = { mc.beta, 0.1, 2, 0, 1 },
    ["heavy tails"] = { mc.cauchy, 0, 1, -1e12, 1e12 },
    ["jumps and gaps"] = { mc.uniform, 0.1, 0.77, -1, 3 },
    ["a kink"] = { mc.laplace, 0.3, 1, -50, 50 },
    ["no ends"] = { mc.normal, -1234.5678, 0.1, -huge, huge },
    ["no ends and heavy tails"] = { mc.cauchy, 3, 2, -huge, huge },
    ["one end"] = { mc.gamma, 0.5, 1e30, 0, huge },
    ["one distant end"] = { mc.uniform, 1e6, 1e6 + 1, 1e6, huge },
  } do
    it("inverts a pdf and a cdf with " .. name, function()
      local family, a, b, lo, hi = table.unpack(case)
      local function pdf(x) return 7 * family.pdf(x, a, b) end
      local function cdf(x) return family.cdf(x, a, b) end
      assert.near(0, worst_error(mc.inversion { pdf = pdf, lo = lo, hi = hi }, cdf), 1e-8)
      assert.near(0, worst_error(mc.inversion { cdf = cdf, lo = lo, hi = hi }, cdf), 1e-9)
    end)
  end

  local function with_peak(centre, sd, opts)
    local function cdf(x) return 0.7 * x * x + 0.3 * mc.normal.cdf(x, centre, sd) end
    opts.pdf, opts.lo, opts.hi = function(x) return 1.4 * x + 0.3 * mc.normal.pdf(x, centre, sd) end, 0, 1
    return worst_error(mc.inversion(opts), cdf)
  end

  it("finds a peak of a millionth of the range anywhere on a slope", function()
    for _, centre in ipairs(mc.uniform.draw(0.01, 0.99, 10)) do
      assert.near(0, with_peak(centre, 1e-6, {}), 1e-8)
    end
  end)

  it("finds a narrower peak at a round number, or where it is told to look", function()
    assert.near(0, with_peak(0.3097, 1e-9, {}), 1e-7)
    assert.near(0, with_peak(math.pi / 7, 1e-9, { peaks = { math.pi / 7 } }), 1e-7)
  end)

  it("finds a second mode far out in a wide range", function()
    local function mixed(f) return function(x) return (f(x, 0, 1) + f(x, 4321.5, 0.1)) / 2 end end
    assert.near(0, worst_error(mc.inversion { pdf = mixed(mc.normal.pdf) }, mixed(mc.normal.cdf)), 1e-8)
  end)

  it("takes a density that rounding makes negative near an end", function()
    local function pdf(x) return 1 - math.exp(-x) - x * math.exp(-x) end
    local function integral(x) return x + (2 + x) * math.exp(-x) - 2 end
    local sampler = mc.inversion { pdf = pdf, lo = 0, hi = 2 }
    assert.near(0, worst_error(sampler, function(x) return integral(x) / integral(2) end), 1e-8)
  end)

  it("stops short of where a formula overflows", function()
    local sampler = mc.inversion { pdf = function(x) return math.exp(x) / (1 + math.exp(x)) ^ 2 end }
    assert.near(0, worst_error(sampler, mc.inv_logit), 1e-8)
  end)

  it("conditions a cdf on the interval", function()
    local sampler = mc.inversion { cdf = function(x) return mc.normal.cdf(x, 0, 1) end, lo = 1, hi = 3 }
    assert.near(0, worst_error(sampler, function(x) return mc.truncated_normal.cdf(x, 0, 1, 1, 3) end), 1e-9)
  end)

  it("draws the atoms of a cdf exactly", function()
    local draws = mc.inversion { cdf = function(x) return mc.poisson.cdf(x, 2) end, lo = -1, hi = 40 } (20000)
    goodness.family(draws, mc.poisson, 2)
    assert.is_true(mc.poisson.logpdf(draws, 2) > -huge)
  end)

  it("passes over 0 / 0 at a single point", function()
    local sampler = mc.inversion { pdf = function(x) return x / x end, lo = -1, hi = 1 }
    assert.near(0, worst_error(sampler, function(x) return (x + 1) / 2 end), 1e-9)
  end)

  it("refuses what it cannot invert", function()
    local function invert(kind, f) return function() mc.inversion { [kind] = f, lo = 0, hi = 1 } end end
    assert.error_matches(invert("pdf", constant(0)), "mc.inversion: pdf shows no probability")
    assert.error_matches(invert("pdf", constant(0 / 0)), "pdf must return a number, at least 0, got NaN")
    assert.error_matches(invert("pdf", function(x) return 1 / x end), "too concentrated near 0")
    assert.error_matches(invert("pdf", function(x) return (1 - x) ^ -0.9 end), "too concentrated near 1")
    assert.error_matches(invert("cdf", function(x) return math.sin(3 * x) end), "must never decrease")
    assert.error_matches(invert("cdf", constant()), "cdf must return a finite number, got nil")
    assert.error_matches(function() mc.inversion { lo = 0, hi = 1 } end, "either pdf or cdf")
    assert.error_matches(function() mc.inversion { pdf = identity, lo = 0 } end, "pdf has not levelled off")
    assert.error_matches(function() mc.inversion { cdf = math.log, lo = 1 } end, "cdf has not levelled off")
    assert.error_matches(function() mc.inversion { pdf = identity, lo = 1, hi = 0 } end, "lo must be below hi")
  end)
end)

describe("mc.integrate", function()
  it("gives the sample mean and its standard error, in any units", function()
    for _, unit in ipairs { 1, 1e-200, 1e200 } do
      local estimate = mc.integrate(function(x) return unit * x end, constant { 1, 2, 3, 6 }, { n = 4 })
      near({ 3 * unit, math.sqrt(14 / 3 / 4) * unit }, { estimate.mean, estimate.se })
    end
  end)

  it("estimates a probability, and replays from its seed", function()
    local function beyond(x) return x + math.random() * 1e-9 > 1 end
    local estimate = mc.integrate(beyond, normal)
    assert.near(mc.normal.sf(1, 0, 1), estimate.mean, 5 * estimate.se)
    assert.same(estimate, mc.integrate(beyond, normal, { seed = estimate.seed }))
    assert.matches("^0%.1%d+ %+%- 0%.003%d from 10000 draws$", tostring(estimate))
  end)

  it("names a wrong sampler or integrand", function()
    assert.error_matches(function() mc.integrate(identity, constant { 1 }) end, "returned 1 draws")
    assert.error_matches(function() mc.integrate(math.log, normal) end,
      "mc.integrate: g must return a finite number or a boolean, got NaN at %-")
    assert.error_matches(function() mc.integrate(identity, normal, { n = 1e13 }) end, "n must be a whole number")
  end)
end)

describe("mc.importance", function()
  it("has the mean, error and effective size of a shifted normal", function()
    local n, shift = 100000, 0.5
    local estimate = mc.importance(identity, normal, { n = n, logweight = function(x) return shift * x - 5000 end })
    local inflation = math.exp(shift ^ 2)
    assert.near(shift, estimate.mean, 5 * estimate.se)
    near(math.sqrt(inflation * (1 + shift ^ 2) / n), estimate.se, 0.05)
    near(n / inflation, estimate.ess, 0.02)
    assert.is_true(estimate.pareto_k < 0.5)
  end)

  it("keeps its digits beside huge values of no weight", function()
    local function estimate(g, family, scale)
      local function logweight(x) return mc.normal.logpdf(x, 0, 1) - family.logpdf(x, 0, scale) end
      return mc.importance(g, function(n) return family.draw(0, scale, n) end, { logweight = logweight, seed = 2 })
    end
    local growth = estimate(function(x) return math.exp(2 * x) end, mc.cauchy, 1)
    assert.near(math.exp(2), growth.mean, math.min(5 * growth.se, 1))
    local rare, chance = estimate(function(x) return x > 9 end, mc.normal, 9), 1.128588e-19
    assert.near(chance, rare.mean, math.min(5 * rare.se, chance))
  end)

  it("finds the Pareto k that R's loo 2.5.1 does", function()
    for _, case in ipairs {
      { 1000, 0.3, 0.32356064382606 }, { 4000, 0.9, 0.87032083416223 },
      { 200, -0.5, -0.66317789641677 }, { 30, 0.5, 0.44020579938987 },
    } do
      local n, power, expected = table.unpack(case)
      local logweights = {}
      for i = 1, n do
        logweights[i] = -power * math.log((7 * i % n + 0.5) / n)
      end
      near(expected, select(3, core.importance_weights(logweights)))
    end
  end)

  it("warns of a sampler that is too narrow", function()
    local estimate = mc.importance(identity, function(n) return mc.exponential.draw(1, n) end,
      { n = 100000, logweight = function(x) return 0.9 * x end })
    assert.near(0.9, estimate.pareto_k, 5 * 1.9 / math.sqrt(3 * math.sqrt(100000)))
    assert.matches("Do not trust it", tostring(estimate))
  end)

  it("skips draws of no weight, and takes equal weights as light-tailed", function()
    local estimate = mc.importance(math.sqrt, normal, { logweight = function(x) return x > 0 and 0 or -huge end })
    assert.near(2 ^ 0.25 * math.exp(mc.lgamma(0.75)) / math.sqrt(math.pi), estimate.mean, 5 * estimate.se)
    assert.equal(-huge, estimate.pareto_k)
  end)

  it("refuses weights that mean nothing", function()
    local function weigh(value)
      return function() mc.importance(identity, normal, { logweight = constant(value) }) end
    end
    assert.error_matches(weigh(0 / 0), "logweight must return a finite number or %-math.huge, got NaN")
    assert.error_matches(weigh(huge), "logweight must return")
    assert.error_matches(weigh(-huge), "misses the target")
    assert.error_matches(weigh(), "got nil")
  end)
end)
