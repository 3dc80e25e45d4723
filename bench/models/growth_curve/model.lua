-- A Gompertz growth curve through noisy measurements.
local mc = require "ergodic"
local exp = math.exp

return function()
  return {
    params = { limit = mc.positive(), delay = mc.positive(), rate = mc.positive(), sigma = mc.positive() },
    logprior = function(p)
      return mc.lognormal.logpdf(p.limit, 4, 1) + mc.lognormal.logpdf(p.delay, 1, 1)
        + mc.lognormal.logpdf(p.rate, -1, 1) + mc.exponential.logpdf(p.sigma, 0.2)
    end,
    loglik = function(p, d)
      local total = 0
      for i = 1, d.N do
        total = total + mc.normal.logpdf(d.y[i], p.limit * exp(-p.delay * exp(-p.rate * d.t[i])), p.sigma)
      end
      return total
    end,
  }
end
