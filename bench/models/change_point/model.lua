-- A line that bends at an unknown place, with Huber's loss for the errors.
local mc = require "ergodic"

local function huber(r)
  local size = math.abs(r)
  return mc.if_less(size, 1.5, 0.5 * r * r, 1.5 * size - 1.125)
end

return function()
  return {
    params = { a = mc.real(), b = mc.real(), bend = mc.real(), at = mc.interval(0, 10), sigma = mc.positive() },
    logprior = function(p)
      return mc.normal.logpdf({ p.a, p.b, p.bend }, 0, 5) + mc.normal.logpdf(p.at, 5, 2)
        + mc.exponential.logpdf(p.sigma, 1)
    end,
    loglik = function(p, d)
      local total = 0
      for i = 1, d.N do
        local line = p.a + p.b * d.x[i] + p.bend * math.max(0, d.x[i] - p.at)
        total = total - huber((d.y[i] - line) / p.sigma) - math.log(p.sigma)
      end
      return total
    end,
  }
end
