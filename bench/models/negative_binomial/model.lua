-- Overdispersed counts on correlated predictors.
local mc = require "ergodic"

return function(data)
  return {
    params = { alpha = mc.real(), beta = mc.real(data.K), phi = mc.positive() },
    logprior = function(p)
      return mc.normal.logpdf(p.alpha, 0, 5) + mc.normal.logpdf(p.beta, 0, 2) + mc.gamma.logpdf(p.phi, 2, 0.1)
    end,
    loglik = function(p, d)
      local total = 0
      for i = 1, d.N do
        local mean = math.exp(p.alpha + mc.dot(d.X[i], p.beta))
        total = total + mc.negative_binomial.logpdf(d.y[i], p.phi, p.phi / (p.phi + mean))
      end
      return total
    end,
  }
end
