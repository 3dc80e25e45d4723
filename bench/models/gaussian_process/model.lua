-- A Gaussian process with noise, with the curve integrated out.
local mc = require "ergodic"

return function()
  return {
    params = { height = mc.positive(), length = mc.positive(), noise = mc.positive() },
    logprior = function(p)
      return mc.lognormal.logpdf(p.height, 0, 0.5) + mc.inverse_gamma.logpdf(p.length, 5, 5)
        + mc.exponential.logpdf(p.noise, 1)
    end,
    loglik = function(p, d)
      local zeros, cov = {}, {}
      for i = 1, d.N do
        zeros[i], cov[i] = 0, {}
        for j = 1, d.N do
          cov[i][j] = p.height ^ 2 * math.exp(-0.5 * ((d.x[i] - d.x[j]) / p.length) ^ 2)
        end
        cov[i][i] = cov[i][i] + p.noise ^ 2
      end
      return mc.mvnormal(zeros, cov):logpdf(d.y)
    end,
  }
end
