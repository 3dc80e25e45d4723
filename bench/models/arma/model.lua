-- An ARMA(1, 1) series: each forecast uses the last forecast's error.
local mc = require "ergodic"

return function()
  return {
    params = { mu = mc.real(), phi = mc.interval(-1, 1), theta = mc.interval(-1, 1), sigma = mc.positive() },
    logprior = function(p) return mc.normal.logpdf(p.mu, 0, 10) + mc.cauchy.logpdf(p.sigma, 0, 2.5) end,
    loglik = function(p, d)
      local total, miss = 0, 0
      for t = 2, d.T do
        miss = d.y[t] - (p.mu + p.phi * d.y[t - 1] + p.theta * miss)
        total = total + mc.normal.logpdf(miss, 0, p.sigma)
      end
      return total
    end,
  }
end
