local fits = require "spec.support.fits"
local mc = require "ergodic"
local shell = require "spec.support.shell"

local NUTS = { "lp__", "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__" }

local function kinds(findings)
  local found = {}
  for i, finding in ipairs(findings) do
    found[i] = finding.kind
  end
  return table.concat(found, " ")
end

local function assert_problems(expected, fit)
  assert.equal(expected, kinds(fit:verdict().problems))
  assert.equal(expected == "", fit.converged)
  assert.matches(expected == "" and "\nConverged: " or "\nNOT CONVERGED.*What to try: ", tostring(fit))
end

---A fit of a healthy `a` beside `b = value(chain, draw)`.
local function beside_healthy(value, fields, chains, draws)
  fields = fields or {}
  fields.names = { "a", "b" }
  return fits.of_rows(fields, function(chain, draw)
    return { fits.normal(), fits.normal(), value(chain, draw) }
  end, chains, draws)
end

---A fit with NUTS's columns, healthy but for what `change(row, chain, draw)` does.
local function nuts_fit(change)
  return fits.of_rows({ names = { "a" }, sampler = NUTS }, function(chain, draw)
    local row = { fits.normal(), 0.875, 0.5, 3, 7, 0, fits.normal(), fits.normal() }
    change(row, chain, draw)
    return row
  end)
end

describe("a fit's verdict", function()
  before_each(function() math.randomseed(1) end)

  it("passes independent draws in any units", function()
    assert_problems("", beside_healthy(function() return 1e-39 * (8 + fits.normal()) end))
  end)

  it("finds chains that disagree in location or in spread", function()
    assert_problems("rhat ess", beside_healthy(function(chain) return fits.normal() + chain // 4 end))
    assert_problems("rhat ess", beside_healthy(function(chain) return fits.normal() * (chain == 4 and 3 or 1) end))
  end)

  it("finds too few effective draws, and chains too short to judge", function()
    assert.matches("ess", kinds(beside_healthy(fits.autoregression(0.95)):verdict().problems))
    for _, draws in ipairs { 0, 1, 3 } do
      assert_problems("too_short", beside_healthy(fits.normal, {}, 4, draws))
    end
  end)

  it("finds values that are not finite", function()
    local fit = beside_healthy(function(_, draw) return draw == 7 and 0 / 0 or fits.normal() end)
    assert_problems("not_finite", fit)
    assert.same({ "b" }, fit:verdict().problems[1].names)
  end)

  it("finds a parameter that is stuck in every chain or in one", function()
    assert_problems("stuck", beside_healthy(function() return 2.5 end))
    assert_problems("stuck rhat", beside_healthy(function(chain) return chain == 2 and 0 or fits.normal() end))
    local all_still = fits.of_rows({ names = { "z" }, discrete = { z = true } }, function() return { 0, 1 } end)
    assert_problems("stuck", all_still)
  end)

  it("does not mind constants that are held, derived or discrete, nor a rare event", function()
    assert_problems("", beside_healthy(function(chain) return chain end, { held = { b = true } }))
    assert_problems("", beside_healthy(function() return 1 end, { discrete = { b = true } }))
    assert_problems("", beside_healthy(function(chain) return 1 + chain * 2 ^ -52 end, { parameters = 1 }))
    assert_problems("", beside_healthy(function(chain, draw) return chain == 1 and draw == 9 and 1 or 0 end))
  end)

  it("finds a periodic kernel", function()
    for _, period in ipairs { 2, 3, 100 } do
      local fit = beside_healthy(function(chain, draw) return (chain + draw) * 37 % period end)
      assert.matches("^periodic", kinds(fit:verdict().problems))
      assert.matches("repeat every " .. period .. " draws", tostring(fit))
    end
  end)

  it("finds chains that share their random numbers, from one start or from several", function()
    for _, spread in ipairs { 0, 1 } do
      local x
      local fit = fits.of_rows({ names = { "x" } }, function(chain, draw)
        if draw == 1 then
          math.randomseed(5)
          x = spread * chain
        end
        local proposal = x + 2.4 * fits.normal()
        x = math.log(math.random()) < (x ^ 2 - proposal ^ 2) / 2 and proposal or x
        return { -x ^ 2 / 2, x }
      end)
      assert.matches("^identical_streams", kinds(fit:verdict().problems))
    end
  end)

  it("does not take chains that swing alike, or drift alike, for twins", function()
    for _, value in ipairs { fits.autoregression(-0.999), function(_, draw) return draw + fits.normal() / 3 end } do
      assert.not_matches("identical_streams", kinds(beside_healthy(value):verdict().problems))
    end
  end)

  it("finds divergences, and excuses a stray one only where everything mixes briskly", function()
    local fit = nuts_fit(function(row, _, draw) row[6] = draw % 200 == 0 and 1 or 0 end)
    assert_problems("divergences", fit)
    assert.same({ 20, 0.875 }, { fit.divergences, fit.acceptance })
    local function stray(row, chain, draw) row[6] = chain * draw == 1 and 1 or 0 end
    fit = nuts_fit(stray)
    assert_problems("", fit)
    assert.matches("Note: 1 divergence", tostring(fit))
    local sluggish = fits.autoregression(0.75)
    assert.matches("^divergences", kinds(nuts_fit(function(row, chain, draw)
      stray(row, chain, draw)
      row[8] = sluggish()
    end):verdict().problems))
  end)

  it("finds a low E-BFMI in one chain, saturated trees and an unsettled log density", function()
    local slow = fits.autoregression(0.92)
    assert_problems("bfmi", nuts_fit(function(row, chain) row[7] = chain == 3 and slow() or row[7] end))
    assert_problems("tree_depth", nuts_fit(function(row, _, draw) row[4] = draw % 2 == 0 and 10 or 9 end))
    assert_problems("log_density", nuts_fit(function(row, chain) row[1] = row[1] + chain end))
  end)

  it("allows for chance among 1,000 healthy parameters, and still finds one bad one", function()
    local series = fits.series(1000, function() return fits.autoregression(0.1) end)
    local function thousand(shift)
      return fits.of_rows({ names = fits.numbered("x", 1000) }, function(chain)
        local row = fits.series(1001, function(i) return i == 1 and 0 or series[i - 1]() end)
        row[701] = row[701] + shift * chain
        return row
      end, 2, 500)
    end
    local fit = thousand(0)
    assert_problems("", fit)
    assert.equal("rhat", kinds(fit:verdict().notes))
    fit = thousand(0.7)
    assert.is_false(fit.converged)
    assert.equal("x[700]", fit:worst_first()[1])
    assert.matches("ess_tail\nx%[700%] .*The worst 10 of 1000", tostring(fit))
    assert.is_true(select(2, tostring(fit):gsub("\n", "")) < 24)
  end)
end)

describe("the verdict on a sampled model", function()
  local function sampled_problems(model, opts)
    opts.seed, opts.progress = opts.seed or 1, false
    return kinds(mc.sample(model, opts):verdict().problems)
  end

  it("catches two coins that both flip at every step, and passes coins that flip at random", function()
    local function coins(flips)
      return { stepMCMC = function(x) return { flips() and 1 - x[1] or x[1], flips() and 1 - x[2] or x[2] } end }
    end
    assert.matches("^periodic", sampled_problems(coins(function() return true end), { init = { 0, 0 } }))
    assert.equal("", sampled_problems(coins(function() return math.random() < 0.5 end), { init = { 0, 0 } }))
  end)

  it("catches one stream in every chain, and passes a stream for each", function()
    local function seeded_by(seed_of)
      local function step(x)
        if x % 1 == 0 then -- the first step, from the chain's number
          math.randomseed(seed_of(x))
        end
        return 0.3 * x + fits.normal()
      end
      return sampled_problems({ stepMCMC = step }, { init = function(chain) return chain end })
    end
    assert.equal("identical_streams", seeded_by(function() return 7 end))
    assert.equal("", seeded_by(math.tointeger))
  end)

  it("never passes a centred funnel with a wrong answer, and passes the non-centred one", function()
    local function funnel(centred)
      return {
        params = { v = mc.real(), x = mc.real(9) },
        logprior = function(p)
          return mc.normal.logpdf(p.v, 0, 3) + mc.normal.logpdf(p.x, 0, centred and math.exp(p.v / 2) or 1)
        end,
      }
    end
    for seed = 1, 3 do
      local fit = mc.sample(funnel(true), { seed = seed, progress = false })
      local v = fit:summary().v
      assert.is_true(not fit.converged or math.abs(v.mean) < 5 * v.mcse_mean and math.abs(v.sd / 3 - 1) < 0.15)
    end
    assert.equal("", sampled_problems(funnel(false), {}))
  end)
end)

describe("the headline", function()
  it("quotes the least effective sample size that the table shows", function()
    math.randomseed(1)
    for _ = 1, 10 do
      local state = 0
      local text = tostring(fits.of_rows({ names = { "a" } }, function()
        state = 0.3 * state + fits.normal()
        return { fits.normal(), state }
      end))
      local bulk, tail, quoted = text:match("(%d+) +(%d+)\nConverged: .* at least (%d+)%.")
      assert.equal(math.min(tonumber(bulk), tonumber(tail)), tonumber(quoted))
    end
  end)
end)

describe("a density that is infinite at a bound", function()
  it("is flagged if mass is lost in rounding, unless the user's own step draws it", function()
    local function problems(param, family, a, b, kernel)
      local model = { params = param, logprior = function(x) return family.logpdf(x, a, b) end }
      return mc.sample(model, { kernel = kernel, seed = 1 }):verdict().problems
    end
    assert.matches("^on_bound", kinds(problems(mc.interval(0, 1), mc.beta, 10.05, 0.05)))
    assert.matches("^on_bound", kinds(problems(mc.positive(), mc.gamma, 0.001, 1, mc.slice {})))
    assert.equal("", kinds(problems(mc.interval(0, 1), mc.beta, 0.5, 0.5)))
    local exact = mc.gibbs { function() return mc.beta.draw(10.05, 0.05) end }
    assert.not_matches("on_bound", kinds(problems(mc.interval(0, 1), mc.beta, 10.05, 0.05, exact)))
  end)

  it("is flagged in saved draws too", function()
    local folder = shell.new_folder()
    finally(function() shell.remove_folder(folder) end)
    local fit = mc.sample({
      params = { a = mc.real(), share = mc.interval(0, 1, 2, 2) },
      logprior = function(p) return -p.a ^ 2 + mc.beta.logpdf(p.share[1][2], 10.05, 0.05) end,
    }, { seed = 1 })
    local problem = mc.load(fit:save(folder .. "/fit")):verdict().problems[1]
    assert.same({ "on_bound", { "share[1,2]" } }, { problem.kind, problem.names })
  end)
end)
