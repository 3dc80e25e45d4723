-- A two-parameter item response model: every student answers every question.
local mc = require "ergodic"

return function(data)
  return {
    params = { ability = mc.real(data.S), difficulty = mc.real(data.Q), sharpness = mc.positive(data.Q) },
    logprior = function(p)
      return mc.normal.logpdf(p.ability, 0, 1) + mc.normal.logpdf(p.difficulty, 0, 1.5)
        + mc.lognormal.logpdf(p.sharpness, 0, 0.3)
    end,
    loglik = function(p, d)
      local total = 0
      for s = 1, d.S do
        for q = 1, d.Q do
          total = total + mc.bernoulli_logit.logpdf(d.right[s][q], p.sharpness[q] * (p.ability[s] - p.difficulty[q]))
        end
      end
      return total
    end,
  }
end
