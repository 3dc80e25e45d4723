-- How each call's time grows when its job is ten times as large. No peer has most of these calls.

local fits = require "bench.fits"
local harness = require "bench.harness"
local mc = require "ergodic"

-- n log n grows 13 times from n = 1,000, and the larger job also falls out of the caches.
local MOST_GROWTH = 20

local scratch = os.tmpname()

---Measurements of `count` group means, which share a location.
local function groups(count)
  local model = { params = { mu = mc.real(), effect = mc.real(count) } }
  function model.genprior()
    local mu = mc.normal.draw(0, 1)
    return { mu = mu, effect = mc.normal.draw(mu, 2, count) }
  end
  function model.gendata(p) return mc.normal.draw(p.effect, 1) end
  function model.logprior(p) return mc.normal.logpdf(p.mu, 0, 1) + mc.normal.logpdf(p.effect, p.mu, 2) end
  function model.loglik(p, y) return mc.normal.logpdf(y, p.effect, 1) end
  return model, model.gendata(model.genprior())
end

local function constrained(count)
  return {
    params = { a = mc.positive(count), b = mc.interval(0, 1, count), c = mc.ordered(count), d = mc.simplex(count) },
    logprior = function(p) return -mc.sum(p.a) + mc.beta.logpdf(p.b, 2, 3) + mc.normal.logpdf(p.c, 0, count) end,
  }
end

local function tiny(count)
  return { params = mc.positive(count), logprior = function(x) return mc.normal.logpdf(x, 1e-39, 1e-40) end }
end

local function gibbs_sweep(p, y)
  for i, value in ipairs(y) do
    p.effect[i] = mc.normal.draw(0.8 * value + 0.2 * p.mu, math.sqrt(0.8))
  end
  p.mu = mc.normal.draw(mc.sum(p.effect) / (4 + #y), math.sqrt(4 / (4 + #y)))
  return p
end

local function with_gibbs(model)
  local function step(p, y, steps)
    for _ = 1, steps do
      gibbs_sweep(p, y)
    end
    return p
  end
  return { genprior = model.genprior, gendata = model.gendata, stepMCMC = step }
end

local function sampling(model, y, opts)
  opts.data, opts.seed, opts.workers, opts.progress = y, 1, 1, false
  return function() return mc.sample(model, opts) end
end

local function parameter_jobs(n)
  local walk, model, y = mc.metropolis { scale = 0.02 }, groups(n)
  local function short(kernel, other)
    return sampling(other or model, y, { kernel = kernel, chains = 1, warmup = 200, draws = 200 })
  end
  local chain = mc.chain(model, { data = y, seed = 1, warmup = 100 })
  local walker = mc.chain(model, { data = y, seed = 1, kernel = walk })
  chain:advance(100)
  local saved, fit, new_fit = chain:save(), short(mc.gibbs { gibbs_sweep })(), fits.maker(n, 400)
  fit:pulls() -- a fit keeps its prior and its summary, so only a first call would pay for them
  return {
    { "`mc.sample`, NUTS", short(mc.nuts {}) },
    { "`mc.sample`, Metropolis", short(walk) },
    { "`mc.sample`, Gibbs", short(mc.gibbs { gibbs_sweep }) },
    { "`mc.sample`, constraints", short(walk, constrained(n // 4)) },
    { "`mc.chain`", function() mc.chain(model, { data = y, seed = 1 }) end },
    { "`mc.chain`, searching for tiny values", function() mc.chain(tiny(n), { seed = 1 }) end },
    { "`chain:advance`, Metropolis", function() walker:advance(10) end },
    { "`chain:state`", function() chain:state() end },
    { "`chain:set_data`", function() chain:set_data(y) end },
    { "`chain:save`", function() chain:save() end },
    { "`mc.restore`", function() mc.restore(model, saved, { data = y }) end },
    { "`print(fit)`", function() tostring(new_fit()) end },
    { "`fit:worst_first`", function() new_fit():worst_first() end },
    { "`fit:report`", function() new_fit():report(scratch) end },
    { "`fit:plot`, pulls", function() fit:plot("pulls", { print = false }) end },
    { "`fit:plot`, correlations", function() new_fit():plot("correlations", { print = false }) end },
    { "`fit:state`", function() fit:state(7) end },
    { "`fit:mode`", function() fit:mode() end },
    { "`expect_mcmc`", function() mc.check_mcmc(with_gibbs(model), { n = 30, thinning = 1, seed = 1 }) end },
  }
end

local function draw_jobs(n)
  local model, y = groups(3)
  local function long(kernel) return sampling(model, y, { kernel = kernel, draws = n // 4, thin = 1 }) end
  local fit, new_fit = long(mc.gibbs { gibbs_sweep })(), fits.maker(4, n)
  local reweighted, series = fit:reweight(model.logprior), fit:draws("mu")
  local recorded = long(mc.metropolis { record = true })()
  local jobs = {
    { "`mc.sample`, NUTS", long(mc.nuts {}) },
    { "`mc.sample`, slice", long(mc.slice {}) },
    { "`mc.sample`, adaptive Metropolis", long(mc.adaptive_metropolis {}) },
    { "`fit:extend`", function() sampling(model, y, { draws = 10 })():extend(n // 4) end },
    { "`fit:prior`, `fit:pulls`", function() long(mc.metropolis {})():pulls() end },
    { "`fit:predict`", function() fit:predict() end },
    { "`fit:predictive_check`", function() fit:predictive_check() end },
    { "`fit:reweight`, its summary", function() fit:reweight(model.logprior):summary() end },
    { "`reweighted:quantile`", function() reweighted:quantile("mu", 0.9) end },
    { "`fit:verdict`", function() new_fit():verdict() end },
    { "`fit:report`", function() new_fit():report(scratch) end },
    { "`fit:plot`, walk", function() recorded:plot("walk", { print = false }) end },
    { "`mc.plot`", function() mc.plot({ histogram = series }, { print = false }) end },
  }
  for _, kind in ipairs({ "trace", "histogram", "autocorrelation", "rank", "pairs" }) do
    jobs[#jobs + 1] = { "`fit:plot`, " .. kind, function() new_fit():plot(kind, { print = false }) end }
  end
  return jobs
end

local function replicate_jobs(n)
  local model = groups(3)
  local function opts(more)
    more.n, more.maxseqsteps, more.seed = more.n or n, 1, 1
    return more
  end
  local walk = mc.metropolis { scale = 1 }
  local function bernoulli()
    local heads = false
    local function coin() -- it never strays from the threshold, so that the test uses all its trials
      heads = not heads
      return heads
    end
    local buckets = { { "low", 0, 0.5 }, { "high", 0.4999, 1 } }
    mc.check_bernoulli(coin, { buckets = buckets, ok = "low", max_trials = 100 * n })
  end
  return {
    { "`expect_mcmc`", function() mc.check_mcmc(with_gibbs(model), opts { thinning = 3 }) end },
    { "`expect_mcmc`, a kernel", function() mc.check_mcmc(model, opts { thinning = 3, kernel = walk }) end },
    { "`expect_mcmc_reversible`", function() mc.check_mcmc_reversible(model, opts { kernel = walk }) end },
    { "`expect_calibrated`, n / 20 fits", function() mc.check_calibrated(model, opts { n = n // 20 }) end },
    { "`expect_bernoulli`, 100 n trials", bernoulli },
  }
end

local function print_growth(title, jobs_at, n)
  local before = {}
  for index, job in ipairs(jobs_at(n)) do
    before[index] = harness.seconds(job[2])
  end
  harness.heading(("Growth with %s (target: at most %d times)"):format(title, MOST_GROWTH),
    { "Job", "n = " .. harness.count(n), "n = " .. harness.count(10 * n), "Growth", "Peak MB" })
  for index, job in ipairs(jobs_at(10 * n)) do
    harness.peak()
    local after = harness.seconds(job[2])
    local growth = ("%.1f%s"):format(after / before[index], after > MOST_GROWTH * before[index] and " MISSED" or "")
    harness.row({ job[1], harness.duration(before[index]), harness.duration(after), growth, harness.peak() })
  end
end

local TABLES = {
  { "n parameters", parameter_jobs, 1000 },
  { "n draws", draw_jobs, 40000 },
  { "n replicates", replicate_jobs, 2000 },
}

-- Each table gets a process, or its peaks would count memory that the allocator kept from the last.
if arg[1] then
  mc.seed(1)
  print_growth(table.unpack(TABLES[tonumber(arg[1])]))
else
  for index = 1, #TABLES do
    assert(os.execute(("%s %s %d"):format(arg[-1], arg[0], index)))
  end
end
os.remove(scratch)
