-- mc.restore. An input is the body of a saved chain, and gets a right header and checksum here.

local core = require "ergodic.core"
local mc = require "ergodic"
local refusal = require "spec.support.refusal"

local HEADER = "<c18j"

local model = {
  params = { mu = mc.real(), s = mc.positive() },
  logprior = function(p) return mc.normal.logpdf(p.mu, p.s, 1) + mc.gamma.logpdf(p.s, 2, 1) end,
}

local examples, magic = {}, nil
for _, kernel in ipairs {
  mc.nuts {}, mc.nuts { metric = "dense" }, mc.nuts { metric = "low_rank" }, mc.slice {}, mc.adaptive_metropolis {},
  mc.metropolis { scale = { 1, 2 } }, mc.gibbs { mc.slice { on = "mu" }, mc.nuts { on = "s" }, scan = "random" },
} do
  for _, steps in ipairs { 0, 18, 35 } do
    local text = mc.chain(model, { kernel = kernel, warmup = 30, seed = 1, compile = false }):advance(steps):save()
    magic = HEADER:unpack(text)
    examples[#examples + 1] = text:sub(HEADER:packsize() + 1)
  end
end

local function try(body)
  local chain = refusal.or_result(mc.restore, model, HEADER:pack(magic, core.checksum(body)) .. body)
  if chain and refusal.or_result(chain.advance, chain, 14) then
    local state = chain:state()
    assert(math.abs(state.mu) < math.huge and state.s > 0, "the chain left its parameters' ranges")
    refusal.or_result(chain.save, chain)
  end
end

return { examples = examples, try = try }
