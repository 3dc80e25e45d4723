-- One good call of each public function and method. Each entry makes the function and its arguments.

local mc = require "ergodic"

local calls = {}

local function add(name, make)
  calls[#calls + 1] = { name = name, make = make }
end

local function public(name, make)
  add("mc." .. name, function(folder) return mc[name], make(folder) end)
end

local function data() return { 0.3, -1.2, 0.8 } end
local function matrix() return { { 2, 1 }, { 1, 3 } } end
local function state() return { mu = 0.1, s = { 1, 2 } } end
local function uniforms(n) return mc.uniform.draw(0, 1, n) end
local function identity(x) return x end

local function model()
  return {
    params = { mu = mc.real(), s = mc.positive(2) },
    genprior = function() return { mu = mc.normal.draw(0, 1), s = mc.gamma.draw(2, 1, 2) } end,
    gendata = function(p) return mc.normal.draw(p.mu, 1, 3) end,
    logprior = function(p) return mc.normal.logpdf(p.mu, 0, 1) + mc.gamma.logpdf(p.s, 2, 1) end,
    loglik = function(p, y) return mc.normal.logpdf(y, p.mu, 1) end,
    derived = function(p) return { twice = 2 * p.mu } end,
  }
end

local function exact_step(p, y)
  return { mu = mc.normal.draw(mc.sum(y) / 4, 0.5), s = p.s }
end

local function own_model()
  local whole = model()
  return { genprior = whole.genprior, gendata = whole.gendata, stepMCMC = exact_step }
end

local function sampling(kernel)
  return { data = data(), kernel = kernel, chains = 1, warmup = 10, draws = 12, seed = 1 }
end

local function written(folder, name, text)
  assert(io.open(folder .. "/" .. name, "wb")):write(text):close()
  return folder .. "/" .. name
end

local SCALAR_FAMILIES = {
  normal = { 0, 1 }, truncated_normal = { 0, 1, -1, 2 }, uniform = { 0, 2 }, exponential = { 2 }, gamma = { 2, 3 },
  inverse_gamma = { 2, 3 }, beta = { 2, 3 }, chisq = { 3 }, student_t = { 3, 0, 1 }, cauchy = { 0, 1 },
  lognormal = { 0, 1 }, weibull = { 2, 3 }, logistic = { 0, 1 }, laplace = { 0, 1 }, bernoulli = { 0.3 },
  bernoulli_logit = { 0.3 }, binomial = { 30, 0.3 }, binomial_logit = { 30, 0.3 }, poisson = { 3 }, poisson_log = { 3 },
  negative_binomial = { 3, 0.3 }, geometric = { 0.3 }, integer = { -2, 5 },
}

local function add_family(family, parameters, point, operations)
  add(("mc.%s.draw"):format(family), function()
    local arguments = { parameters() }
    arguments[#arguments + 1] = 2
    return mc[family].draw, table.unpack(arguments)
  end)
  for operation in operations:gmatch("%a+") do
    add(("mc.%s.%s"):format(family, operation), function() return mc[family][operation], point(), parameters() end)
  end
end

local EVERY_OPERATION = "logpdf pdf cdf sf quantile isf"
local function halves() return { 0.5, 0.5 } end
for family, parameters in pairs(SCALAR_FAMILIES) do
  add_family(family, function() return table.unpack(parameters) end, function() return 0.5 end, EVERY_OPERATION)
end
add_family("categorical", halves, halves, EVERY_OPERATION)
add_family("dirichlet", halves, halves, "logpdf pdf")
add_family("multinomial", function() return 3, halves() end, function() return { 1, 2 } end, "logpdf pdf")
for _, family in ipairs { "wishart", "inverse_wishart" } do
  add_family(family, function() return 3, matrix() end, matrix, "logpdf pdf")
end

for name in ("mvnormal mvnormal_precision mvnormal_canonical"):gmatch("%S+") do
  public(name, function() return halves(), matrix() end)
end
for name in ("lgamma log1p expm1 logit inv_logit sum logsumexp"):gmatch("%S+") do
  public(name, halves)
end
public("dot", function() return data(), data() end)
public("matvec", function() return matrix(), halves() end)
public("if_less", function() return 1, 2, 3, 4 end)
public("seed", function() return 1 end)

for name in ("real positive discrete"):gmatch("%S+") do
  public(name, function() return 2, 3 end)
end
public("interval", function() return 0, 1, 2, 3 end)
public("ordered", function() return 3 end)
public("simplex", function() return 3 end)

-- A kernel's options are used only when it runs.
local function add_kernel(name, options)
  add("mc." .. name, function()
    return function(opts) return mc.sample(model(), sampling(mc[name](opts))) end, options()
  end)
end
add_kernel("metropolis", function() return { scale = { 1, 1, 1 } } end)
add_kernel("metropolis", function() return { cov = matrix(), on = { "s" } } end)
add_kernel("metropolis", function() return { propose = function(p) return { mu = -p.mu, s = p.s }, 0 end } end)
add_kernel("adaptive_metropolis", function() return { on = { "mu" } } end)
add_kernel("slice", function() return {} end)
add_kernel("nuts", function() return {} end)
add_kernel("gibbs", function() return { exact_step, mc.slice { on = { "s" } }, scan = "random" } end)

public("sample", function() return model(), sampling() end)
public("sample", function() return own_model(), sampling() end)
public("sample", function()
  return function(x) return -x[1] ^ 2 - x[2] ^ 2 end, { init = halves(), compile = false, warmup = 5, draws = 5 }
end)
public("interrupted", function() end)
public("mode", function() return model(), { data = data(), init = state() } end)

local function chain_options()
  return { data = data(), init = state(), fixed = { mu = 0.1 }, warmup = 10, seed = 1 }
end
local function chain() return mc.chain(model(), chain_options()):advance(3) end
public("chain", function() return model(), chain_options() end)
public("restore", function() return model(), chain():save(), chain_options() end)

local function add_methods(class, make_object, methods)
  for name, arguments in pairs(methods) do
    add(class .. ":" .. name, function(folder)
      local object = make_object()
      return object[name], object, arguments(folder)
    end)
  end
end

local function nothing() end
local function two() return 2 end
local function logprior() return function(p) return -p.mu ^ 2 - mc.sum(p.s) end end

add_methods("mvnormal", function() return mc.mvnormal(halves(), matrix()) end, {
  draw = two, logpdf = halves, mean = nothing,
})
add_methods("chain", chain, { advance = two, state = nothing, set_data = data, save = nothing })

local function new_fit() return mc.sample(model(), sampling()) end
local shared_fit = new_fit()
local function fit() return shared_fit end
add_methods("fit", new_fit, { extend = two })
add_methods("fit", fit, {
  size = nothing, summary = nothing, verdict = nothing, worst_first = nothing, prior = nothing, mode = nothing,
  state = two, reweight = logprior,
  draws = function() return "mu", 1 end,
  quantile = function() return "mu", halves() end,
  hdi = function() return "mu", 0.5 end,
  covariance = function() return { "mu", "s[1]" } end,
  correlation = function() return { "mu", "s[1]" } end,
  pulls = function() return { prior_mean = { mu = 0 }, prior_sd = { 1, 1, 1 } } end,
  predict = function() return { draws = 3 } end,
  predictive_check = function() return function(_, y) return y[1] end, { draws = 3 } end,
  save = function(folder) return folder .. "/saved", { overwrite = true } end,
  report = function(folder) return folder .. "/report.html" end,
})
for kind in ("trace histogram autocorrelation rank pairs pulls correlations"):gmatch("%a+") do
  add_methods("fit", fit, { plot = function() return kind, { params = { "mu", "s[1]" }, print = false } end })
end
add_methods("reweighted", function() return fit():reweight(logprior()) end, {
  summary = nothing, quantile = function() return "mu", 0.5 end,
})

public("summarize", function() return { data(), data() } end)
public("autocorrelation", function() return data(), 1 end)
public("plot", function()
  local layers = { { x = data(), y = data() }, { histogram = data() }, { curve = identity, from = 0, to = 1 } }
  return layers, { print = false }
end)

public("read_csv", function(folder) return written(folder, "in.csv", "a,b\n1,x\n"), { text = { "b" } } end)
public("read_json", function(folder) return written(folder, "in.json", '{ "a": [1, 2] }'), {} end)
public("load", function(folder) return { written(folder, "draws.csv", "lp__,mu\n1,2\n3,4\n") }, {} end)

local function add_test(name, arguments)
  public("check_" .. name, arguments)
  public("expect_" .. name, arguments)
end

local function testing(extra)
  extra.n, extra.maxseqsteps, extra.seed = 10, 1, 1
  return extra
end

local function with_test(subject)
  subject.test = function(p) return { mu = p.mu } end
  return subject
end

add_test("mcmc", function() return own_model(), testing { thinning = 1 } end)
add_test("mcmc_reversible", function() return with_test(own_model()), testing { thinning = 1, nsteps = 3 } end)
public("check_mcmc", function()
  return with_test(model()), testing { thinning = 1, method = "gandy_scott", kernel = mc.metropolis { scale = 1 } }
end)
add_test("mc_iid_ks", function() return uniforms, identity, testing {} end)
add_test("mc_iid_chisq", function() return function(n) return mc.bernoulli.draw(0.5, n) end, halves(), testing {} end)
add_test("mc_iid_mean", function() return uniforms, 0.5, testing { bounds = { 0, 1 } } end)
add_test("mc_test", function() return function() return uniforms(2) end, testing {} end)
add_test("bernoulli", function()
  return function() return true end, { buckets = { { "low", 0, 0.6 }, { "ok", 0.4, 1 } }, ok = { "ok" }, seed = 1 }
end)
add_test("calibrated", function()
  return with_test(own_model()), testing { fit = function(y) return { exact_step(state(), y) } end }
end)

-- A sampler's closures are used only when it draws.
local function add_sampler(name, options)
  add("mc." .. name, function() return function(opts, n) return mc[name](opts)(n) end, options(), 3 end)
end
add_sampler("rejection", function() return { pdf = function(x) return x[1] end, lo = { 0 }, hi = { 1 }, max = 1 } end)
add_sampler("rejection", function() return { pdf = identity, proposal = uniforms, envelope = two } end)
add_sampler("inversion", function() return { pdf = two, lo = 0, hi = 1 } end)
add_sampler("inversion", function() return { cdf = identity, lo = 0, hi = 1 } end)
public("integrate", function() return identity, uniforms, { n = 10 } end)
public("importance", function() return identity, uniforms, { n = 10, logweight = identity } end)

table.sort(calls, function(a, b) return a.name < b.name end)
return calls
