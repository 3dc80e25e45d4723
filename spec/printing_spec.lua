local mc = require "ergodic"

local model = {
  genprior = function() return { mu = mc.normal.draw(0, 1) } end,
  gendata = function(p) return mc.normal.draw(p.mu, 1, 3) end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 1) end,
  loglik = function(p, y) return mc.normal.logpdf(y, p.mu, 1) end,
}

describe("print", function()
  it("shows each result of a fit, never its address", function()
    local fit = mc.sample(model, { data = { 1, 2, 3 }, chains = 1, seed = 1 })
    local reweighted = fit:reweight(model.logprior)
    for _, result in ipairs({
      fit, fit:summary(), fit:summary().mu, fit:verdict(), fit:verdict().notes[1], fit:prior(), fit:pulls(),
      fit:pulls().mu, fit:predictive_check(), reweighted, reweighted:summary(), reweighted:summary().mu,
    }) do
      assert.not_matches("0x%x", tostring(result))
    end
    assert.matches("^Converged: .*\nNote: A single chain", tostring(fit:verdict()))
  end)

  it("shows a mode by name, and says when there is none", function()
    local mode = mc.mode(model, { data = { 1, 2, 3 }, seed = 1 })
    assert.matches("^Mode: log density .*; seed 1\nmu  1%.5$", tostring(mode))
    local slope = { params = { x = mc.positive(20) }, logprior = function(p) return mc.sum(p.x) end }
    assert.matches("^NO MODE FOUND.*\nThe first 10 of 20%.$", tostring(mc.mode(slope, { seed = 1 })))
  end)

  it("shows the defined fields of a summary's row", function()
    assert.equal("{ mean = 2, sd = 1, q05 = 1.1, q50 = 2, q95 = 2.9 }", tostring(mc.summarize { { 1, 2, 3 } }))
  end)

  it("shows a parameter as it is declared", function()
    for _, code in ipairs({ "mc.real()", "mc.positive(3)", "mc.interval(-1, 2.5, 2, 4)", "mc.simplex(2)" }) do
      assert.equal(code, tostring(load("return " .. code, "=code", "t", { mc = mc })()))
    end
  end)
end)
