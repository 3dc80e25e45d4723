-- Logistic regression on many correlated predictors.
local mc = require "ergodic"

return function(data)
  return {
    params = { alpha = mc.real(), beta = mc.real(data.K) },
    logprior = function(p) return mc.normal.logpdf(p.alpha, 0, 3) + mc.normal.logpdf(p.beta, 0, 1) end,
    loglik = function(p, d)
      local total = 0
      for i = 1, d.N do
        total = total + mc.bernoulli_logit.logpdf(d.y[i], p.alpha + mc.dot(d.X[i], p.beta))
      end
      return total
    end,
  }
end
