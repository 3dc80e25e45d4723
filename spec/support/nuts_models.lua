-- Models on which NUTS is tested with frozen tuning, and the tests that it must pass.
local mc = require "ergodic"

local models = {}

models.correlated = {
  genprior = function()
    local a = mc.normal.draw(0, 1)
    return { a, mc.normal.draw(3 * a, 0.5) }
  end,
  gendata = function(x) return mc.normal.draw(x[1] + x[2], 4) end,
  logprior = function(x) return mc.normal.logpdf(x[1], 0, 1) + mc.normal.logpdf(x[2], 3 * x[1], 0.5) end,
  loglik = function(x, y) return mc.normal.logpdf(y, x[1] + x[2], 4) end,
}

models.constrained = {
  params = { rate = mc.positive(), share = mc.interval(0, 1), mix = mc.simplex(3), cuts = mc.ordered(2) },
  genprior = function()
    local cuts = mc.normal.draw(0, 1, 2)
    table.sort(cuts)
    return { rate = mc.gamma.draw(3, 1), share = mc.beta.draw(2, 3), mix = mc.dirichlet.draw({ 2, 3, 4 }), cuts = cuts }
  end,
  gendata = function(p) return { mc.poisson.draw(p.rate * p.share), mc.normal.draw(p.cuts[2] + p.mix[1], 1) } end,
  logprior = function(p)
    return mc.gamma.logpdf(p.rate, 3, 1) + mc.beta.logpdf(p.share, 2, 3) + mc.dirichlet.logpdf(p.mix, { 2, 3, 4 })
      + mc.normal.logpdf(p.cuts, 0, 1)
  end,
  loglik = function(p, y)
    return mc.poisson.logpdf(y[1], p.rate * p.share) + mc.normal.logpdf(y[2], p.cuts[2] + p.mix[1], 1)
  end,
}

models.walled = {
  genprior = function() return mc.exponential.draw(1) end,
  gendata = function(x) return mc.normal.draw(x, 1) end,
  logprior = function(x) return mc.exponential.logpdf(x, 1) end,
  loglik = function(x, y) return mc.normal.logpdf(y, x, 1) end,
}

-- Steps that suit its wide end must be split in its narrow one.
models.narrowing = {
  genprior = function()
    local level = mc.normal.draw(0, 1)
    return { level, mc.normal.draw(0, math.exp(level)) }
  end,
  gendata = function(x) return mc.normal.draw(x[1], 3) end,
  logprior = function(x) return mc.normal.logpdf(x[1], 0, 1) + mc.normal.logpdf(x[2], 0, math.exp(x[1])) end,
  loglik = function(x, y) return mc.normal.logpdf(y, x[1], 3) end,
}

local cases = {
  diagonal = { models.correlated, { metric = "diagonal" } },
  low_rank = { models.correlated, { metric = "low_rank" } },
  dense = { models.correlated, { metric = "dense" } },
  constrained = { models.constrained, { metric = "dense" } },
  walled = { models.walled, {} },
  narrowing = { models.narrowing, { acceptance = 0.4 } },
}

---The verdicts of the two tests, at the default level of 1e-5.
local function verdicts(name)
  local model, kernel = cases[name][1], mc.nuts(cases[name][2])
  local opts = { kernel = kernel, thinning = 3, seed = 1 }
  return mc.check_mcmc(model, opts).verdict, mc.check_mcmc_reversible(model, opts).verdict
end

return verdicts
