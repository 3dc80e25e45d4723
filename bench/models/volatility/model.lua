-- Stochastic volatility: a latent autoregression, not centred, sets each day's log variance.
local mc = require "ergodic"

return function(data)
  return {
    params = { mu = mc.real(), phi = mc.interval(0, 1), sigma = mc.positive(), z = mc.real(data.T) },
    logprior = function(p)
      return mc.normal.logpdf(p.mu, 0, 2) + mc.beta.logpdf(p.phi, 20, 3) + mc.normal.logpdf(p.sigma, 0, 0.5)
        + mc.normal.logpdf(p.z, 0, 1)
    end,
    loglik = function(p, d)
      local h, total = 0, 0
      for t = 1, d.T do
        h = p.phi * h + p.sigma * p.z[t]
        total = total + mc.normal.logpdf(d.y[t], 0, math.exp((p.mu + h) / 2))
      end
      return total
    end,
  }
end
