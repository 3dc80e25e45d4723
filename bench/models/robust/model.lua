-- A regression with Student's t errors of unknown weight of tail.
local mc = require "ergodic"

return function(data)
  return {
    params = { alpha = mc.real(), beta = mc.real(data.K), sigma = mc.positive(), nu = mc.positive() },
    logprior = function(p)
      return mc.normal.logpdf(p.alpha, 0, 10) + mc.normal.logpdf(p.beta, 0, 10)
        + mc.exponential.logpdf(p.sigma, 0.5) + mc.gamma.logpdf(p.nu, 2, 0.1)
    end,
    loglik = function(p, d)
      local total = 0
      for i, row in ipairs(d.X) do
        local mean = p.alpha
        for k, x in ipairs(row) do mean = mean + p.beta[k] * x end
        total = total + mc.student_t.logpdf(d.y[i], p.nu, mean, p.sigma)
      end
      return total
    end,
  }
end
