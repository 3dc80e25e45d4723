-- A normal regression with an intercept for each of many groups of uneven size, centred.
local mc = require "ergodic"

return function(data)
  return {
    params = { a = mc.real(data.J), b = mc.real(), mu = mc.real(), tau = mc.positive(), sigma = mc.positive() },
    logprior = function(p)
      local total = mc.normal.logpdf(p.b, 0, 10) + mc.normal.logpdf(p.mu, 0, 10)
        + mc.normal.logpdf(p.tau, 0, 1) + mc.normal.logpdf(p.sigma, 0, 1)
      for j = 1, data.J do total = total + mc.normal.logpdf(p.a[j], p.mu, p.tau) end
      return total
    end,
    loglik = function(p, d)
      local total = 0
      for i = 1, d.N do
        total = total + mc.normal.logpdf(d.y[i], p.a[d.group[i]] + p.b * d.x[i], p.sigma)
      end
      return total
    end,
  }
end
