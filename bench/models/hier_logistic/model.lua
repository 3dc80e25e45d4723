-- Logistic regression with an intercept for each group, not centred.
local mc = require "ergodic"

return function(data)
  return {
    params = { mu = mc.real(), tau = mc.positive(), z = mc.real(data.J), beta = mc.real(data.K) },
    logprior = function(p)
      return mc.normal.logpdf(p.mu, 0, 2.5) + mc.normal.logpdf(p.tau, 0, 1)
        + mc.normal.logpdf(p.z, 0, 1) + mc.normal.logpdf(p.beta, 0, 2.5)
    end,
    loglik = function(p, d)
      local total = 0
      for i = 1, d.N do
        local eta = p.mu + p.tau * p.z[d.group[i]]
        for k = 1, d.K do eta = eta + p.beta[k] * d.X[i][k] end
        total = total + mc.bernoulli.logpdf(d.y[i], mc.inv_logit(eta))
      end
      return total
    end,
  }
end
