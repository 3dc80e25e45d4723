-- Two hidden states with normal observations, by the forward algorithm.
local mc = require "ergodic"
local log = math.log

return function()
  return {
    params = { mu = mc.ordered(2), sigma = mc.positive(), stay = mc.interval(0, 1, 2) },
    logprior = function(p)
      return mc.normal.logpdf(p.mu, 0, 5) + mc.exponential.logpdf(p.sigma, 1) + mc.beta.logpdf(p.stay, 4, 1)
    end,
    loglik = function(p, d)
      local first, second = log(0.5), log(0.5)
      for _, y in ipairs(d.y) do
        local a = first + mc.normal.logpdf(y, p.mu[1], p.sigma)
        local b = second + mc.normal.logpdf(y, p.mu[2], p.sigma)
        first = mc.logsumexp { a + log(p.stay[1]), b + log(1 - p.stay[2]) }
        second = mc.logsumexp { a + log(1 - p.stay[1]), b + log(p.stay[2]) }
      end
      return mc.logsumexp { first, second }
    end,
  }
end
