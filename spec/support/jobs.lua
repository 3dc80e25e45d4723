-- Small seeded jobs that cover the library, for specs that make them fail part way.
-- A job takes a folder and `wrap(name, closure)`, and returns a string that its whole result decides.

local mc = require "ergodic"

local jobs = {}

local function add(name, run)
  jobs[#jobs + 1] = { name = name, run = run }
end

local y = { 0.3, -1.2, 0.8 }

local closures = {
  genprior = function() return { mu = mc.normal.draw(0, 1), s = mc.gamma.draw(2, 1) } end,
  gendata = function(p) return mc.normal.draw(p.mu, 1, 3) end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 1) + mc.gamma.logpdf(p.s, 2, 1) end,
  loglik = function(p, data) return mc.normal.logpdf(data, p.mu, 1) end,
  derived = function(p) return { twice = 2 * p.mu } end,
  stepMCMC = function(p, data) return { mu = mc.normal.draw(mc.sum(data) / 4, 0.5), s = p.s } end,
  test = function(p) return { mu = p.mu } end,
}

local function model_with(wrap, names)
  local model = { params = { mu = mc.real(), s = mc.positive() } }
  for name in names:gmatch("%a+") do
    model[name] = wrap(name, closures[name])
  end
  return model
end

local function density(wrap) return model_with(wrap, "genprior gendata logprior loglik derived") end
local function own_sampler(wrap) return model_with(wrap, "genprior gendata stepMCMC") end

local function digest(numbers)
  return string.pack(("d"):rep(#numbers), table.unpack(numbers))
end

local function sample(model, opts)
  opts.data, opts.seed, opts.warmup, opts.draws, opts.chains = y, 1, 20, opts.draws or 12, opts.chains or 1
  opts.progress = opts.progress or false
  return mc.sample(model, opts)
end

local function add_sampling(name, options)
  add(name, function(_, wrap)
    local fit = sample(density(wrap), options(wrap)):extend(2)
    return digest(fit:draws("twice")) .. tostring(fit.compiled)
  end)
end

add_sampling("nuts on threads", function() return { chains = 2, workers = 2 } end)
add_sampling("nuts on closures", function() return { kernel = mc.nuts {}, compile = false } end)
add_sampling("slice", function(wrap) return { kernel = mc.slice {}, init = wrap("init", closures.genprior) } end)
add_sampling("adaptive metropolis", function() return { kernel = mc.adaptive_metropolis {}, compile = false } end)
add_sampling("metropolis", function()
  return { kernel = mc.metropolis { cov = { { 1, 0 }, { 0, 1 } }, record = true } }
end)
add_sampling("gibbs", function(wrap)
  local flip = mc.metropolis { propose = wrap("propose", function(p) return { mu = -p.mu, s = p.s }, 0 end) }
  return { kernel = mc.gibbs { wrap("part", closures.stepMCMC), flip, mc.slice { on = "s" } } }
end)

add("stepMCMC", function(_, wrap) return digest(sample(own_sampler(wrap), {}):draws("mu")) end)

add("a density with branches", function(_, wrap)
  local folded = wrap("density", function(x) return x[1] < 0 and x[1] or -2 * x[1] end)
  local fit = sample(folded, { init = { 1 } })
  return digest(fit:draws("theta[1]")) .. tostring(fit.compiled)
end)

add("a saved chain", function(_, wrap)
  local text = mc.chain(density(wrap), { data = y, seed = 1, warmup = 10 }):advance(5):save()
  return digest { mc.restore(density(wrap), text, { data = y }):set_data({ 1, 2 }):advance(8):state().mu }
end)

add("mode", function(_, wrap) return digest { mc.mode(density(wrap), { data = y, seed = 1 }).values.mu } end)

local function unwrapped(_, closure) return closure end
local kept_fit

local function fit()
  kept_fit = kept_fit or sample(density(unwrapped), { chains = 2 })
  return kept_fit
end

add("saved draws", function(folder)
  fit():save(folder .. "/draws", { overwrite = true })
  return tostring(mc.load(fit():save(folder .. "/draws")))
end)

add("a run with output", function(folder, wrap)
  local prefix = folder .. "/run"
  for _, suffix in ipairs { ".lock", "_1.csv", "_1.checkpoint1", "_1.checkpoint2" } do
    os.remove(prefix .. suffix)
  end
  sample(own_sampler(wrap), { output = prefix, draws = 6 })
  return digest(sample(own_sampler(wrap), { output = prefix, resume = true }):draws("mu"))
end)

add("analysis", function(_, wrap)
  local check = fit():predictive_check(wrap("statistic", function(_, data) return data[1] end))
  local other = fit():reweight(wrap("prior", closures.logprior))
  return digest { check.p_value, other:quantile("mu", 0.5), fit():hdi("mu"), fit():correlation()[1][2] }
    .. fit():plot("trace", { params = "mu", print = false, width = 30, height = 6 })
end)

add("data files", function()
  local columns = mc.read_csv("spec/data/input/small.csv")
  return digest(columns.x) .. digest(mc.read_json("spec/data/input/small.json").X[2])
end)

local function add_test(name, check, arguments)
  add(name, function(_, wrap)
    local given = { arguments(wrap) }
    local opts = given[#given]
    opts.n, opts.maxseqsteps, opts.seed = 20, 1, 1
    return tostring(mc[check](table.unpack(given)))
  end)
end

local function uniforms(wrap) return wrap("sampler", function(n) return mc.uniform.draw(0, 1, n) end) end
local function identity(x) return x end
local function tested(wrap) return model_with(wrap, "genprior gendata stepMCMC test") end

add_test("the paired test", "check_mcmc", function(wrap) return own_sampler(wrap), { thinning = 1 } end)
add_test("the rank test", "check_mcmc_reversible", function(wrap)
  return tested(wrap), { thinning = 1, nsteps = 3, method = "gandy_scott" }
end)
add_test("a kernel's test", "check_mcmc", function(wrap)
  local model = model_with(wrap, "genprior gendata logprior loglik test")
  return model, { thinning = 1, kernel = mc.metropolis { scale = 1 }, method = "gandy_scott" }
end)
add_test("calibration", "check_calibrated", function(wrap)
  return tested(wrap), { fit = function(data) return { closures.stepMCMC({ s = 1 }, data) } end }
end)
add_test("KS", "check_mc_iid_ks", function(wrap) return uniforms(wrap), wrap("cdf", identity), {} end)
add_test("chi-square", "check_mc_iid_chisq", function(wrap)
  return wrap("sampler", function(n) return mc.bernoulli.draw(0.5, n) end), { 0.5, 0.5 }, {}
end)
add_test("a mean", "check_mc_iid_mean", function(wrap) return uniforms(wrap), 0.5, {} end)
add_test("p-values", "check_mc_test", function(wrap) return uniforms(wrap), {} end)
add_test("buckets", "check_bernoulli", function(wrap)
  local trial = wrap("trial", function() return mc.bernoulli.draw(0.9) end)
  return trial, { buckets = { { "low", 0, 0.6 }, { "ok", 0.4, 1 } }, ok = "ok" }
end)

add("plain Monte Carlo", function(_, wrap)
  local by_rejection = mc.rejection { pdf = wrap("pdf", identity), lo = 0, hi = 1, max = 1 }
  local by_inversion = mc.inversion { cdf = wrap("cdf", identity), lo = 0, hi = 1 }
  local opts = { n = 50, seed = 1, logweight = wrap("logweight", identity) }
  local weighted = mc.importance(wrap("g", identity), by_rejection, opts)
  return digest { weighted.mean, mc.integrate(identity, by_inversion, { n = 50, seed = 1 }).mean }
end)

jobs.unwrapped = unwrapped

return jobs
