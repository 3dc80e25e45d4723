-- Gibbs samplers for y = theta[1] + theta[2] + noise, after the vignette of the R package mcunit.
-- Each theta is N(0, 10^2) a priori, and the noise has variance 0.1.

local mc = require "ergodic"

local normal, density, random = mc.normal.draw, mc.normal.pdf, math.random

local PRIOR_SD, NOISE_SD = 10, math.sqrt(0.1)

-- Given y and the other theta, each theta is normal with mean SHRINK * (y - other).
local SHRINK = PRIOR_SD ^ 2 / (PRIOR_SD ^ 2 + NOISE_SD ^ 2)
local RIGHT_SD = math.sqrt(1 / (1 / PRIOR_SD ^ 2 + 1 / NOISE_SD ^ 2))
local WRONG_SD = math.sqrt(1 / (1 / PRIOR_SD + 1 / NOISE_SD)) -- standard deviations in place of variances

local function random_scan(sd)
  return function(theta, y, thinning)
    for _ = 1, thinning do
      local i = random(2)
      theta[i] = normal(SHRINK * (y - theta[3 - i]), sd)
    end
    return theta
  end
end

local function systematic_scan(theta, y, thinning)
  for _ = 1, thinning do
    theta[1] = normal(SHRINK * (y - theta[2]), RIGHT_SD)
    theta[2] = normal(SHRINK * (y - theta[1]), RIGHT_SD)
  end
  return theta
end

local function model(step)
  return {
    genprior = function() return normal(0, PRIOR_SD, 2) end,
    gendata = function(theta) return normal(theta[1] + theta[2], NOISE_SD) end,
    stepMCMC = step,
    test = function(theta, y)
      return {
        theta1 = theta[1],
        theta2 = theta[2],
        prior = density(theta[1], 0, PRIOR_SD) * density(theta[2], 0, PRIOR_SD),
        likelihood = density(y, theta[1] + theta[2], NOISE_SD),
      }
    end,
  }
end

return {
  random_scan = model(random_scan(RIGHT_SD)), -- right, and reversible
  systematic_scan = model(systematic_scan), -- right, but not reversible
  wrong_variance = model(random_scan(WRONG_SD)),
}
