-- An SIR epidemic in daily steps, seen through Poisson counts of a share of the new cases.
local mc = require "ergodic"

return function()
  return {
    params = { contact = mc.positive(), recovery = mc.interval(0, 1), first = mc.positive(), seen = mc.interval(0, 1) },
    logprior = function(p)
      return mc.lognormal.logpdf(p.contact, -1, 0.5) + mc.beta.logpdf(p.recovery, 4, 16)
        + mc.lognormal.logpdf(p.first, 2, 1) + mc.beta.logpdf(p.seen, 2, 2)
    end,
    loglik = function(p, d)
      local susceptible, infected, total = d.population, p.first, 0
      for t = 1, d.T do
        local cases = susceptible * (1 - math.exp(-p.contact * infected / d.population))
        susceptible = susceptible - cases
        infected = infected + cases - p.recovery * infected
        total = total + mc.poisson.logpdf(d.count[t], p.seen * cases + d.background)
      end
      return total
    end,
  }
end
