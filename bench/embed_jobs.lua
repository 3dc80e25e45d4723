-- Prints the least seconds that each of some jobs takes, in whichever program runs this script.

local mc = require "ergodic"

local clock = os and os.clock or require("host").seconds

local model = {
  params = { mu = mc.real(), sigma = mc.positive() },
  genprior = function() return { mu = mc.normal.draw(0, 10), sigma = mc.gamma.draw(2, 1) } end,
  gendata = function(p) return mc.normal.draw(p.mu, p.sigma, 50) end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 10) + mc.gamma.logpdf(p.sigma, 2, 1) end,
  loglik = function(p, y) return mc.normal.logpdf(y, p.mu, p.sigma) end,
}
mc.seed(1)
local y = model.gendata({ mu = 1, sigma = 2 })

local jobs = {
  { "NUTS and a summary, 40,000 draws", function()
    mc.sample(model, { data = y, draws = 10000, workers = 1, seed = 1 }):summary()
  end },
  { "Slice sampling on closures, 4,000 draws", function()
    mc.sample(model, { data = y, compile = false, seed = 1 })
  end },
  { "10,000 frames of advance(1) and state()", function()
    local chain = mc.chain(model, { data = y, seed = 1 })
    for _ = 1, 10000 do
      chain:advance(1):state()
    end
  end },
  { "A test of a Metropolis kernel", function()
    mc.check_mcmc(model, { kernel = mc.metropolis{ scale = 1 }, thinning = 10, seed = 1 })
  end },
  { "A million normal draws", function() mc.normal.draw(0, 1, 1000000) end },
}

for _, job in ipairs(jobs) do
  local best = math.huge
  for _ = 1, 5 do
    collectgarbage()
    local start = clock()
    job[2]()
    best = math.min(best, clock() - start)
  end
  print(job[1], best)
end
