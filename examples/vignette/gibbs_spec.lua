-- Run it from the top of the checkout: busted examples/vignette

require "ergodic.busted"
local models = require "examples.vignette.models"

describe("the random scan", function()
  it("keeps the posterior", function()
    assert.mcmc(models.random_scan, { thinning = 100, seed = 1 })
  end)

  it("is reversible", function()
    assert.mcmc_reversible(models.random_scan, { thinning = 10, nsteps = 10, seed = 1 })
  end)
end)

describe("the systematic scan", function()
  it("keeps the posterior", function()
    assert.mcmc(models.systematic_scan, { thinning = 100, seed = 1 })
  end)

  it("is not reversible", function()
    assert.is_not.mcmc_reversible(models.systematic_scan, { thinning = 1, nsteps = 10, seed = 1 })
  end)
end)

describe("the sampler with the wrong variance", function()
  it("does not keep the posterior", function()
    assert.is_not.mcmc(models.wrong_variance, { thinning = 100, seed = 1 })
  end)

  it("is not reversible either", function()
    assert.is_not.mcmc_reversible(models.wrong_variance, { thinning = 10, nsteps = 10, seed = 1 })
  end)
end)
