-- mc.load, and what a user first does with the fit.

local in_memory = require "spec.support.in_memory"
local mc = require "ergodic"
local refusal = require "spec.support.refusal"
local shell = require "spec.support.shell"

local function saved_example()
  local model = {
    params = { mu = mc.real(), B = mc.real(2, 1) },
    logprior = function(p) return -p.mu ^ 2 - p.B[1][1] ^ 2 - p.B[2][1] ^ 2 end,
  }
  local folder = shell.new_folder()
  local text = shell.read(mc.sample(model, { chains = 1, draws = 4, seed = 1 }):save(folder .. "/example")[1])
  shell.remove_folder(folder)
  return text
end

local examples = {
  saved_example(),
  "# method = sample\n# save_warmup = 1\n# num_warmup = 1\n# num_samples = 2\n# thin = 1\nlp__,energy__,a.1,a.2\n"
    .. "1,2,3,4\n# Adaptation terminated\n# Step size = 0.5\n# Diagonal elements of inverse mass matrix:\n# 1, 2\n"
    .. "-1,2e3,nan,inf\n0,1,2,3\n# 0.1 seconds (Sampling)\n",
  "lp__,divergent__,treedepth__,accept_stat__,x\n" .. ("1,0,3,0.5,2\n2,1,10,1,-3\n3,0,1,0,7\n"):rep(5),
}

local function try(bytes)
  local fit = in_memory(mc.load, bytes, { partial = #bytes % 2 == 0 })
  if fit then
    refusal.or_result(tostring, fit)
    refusal.or_result(fit.state, fit, 1)
    refusal.or_result(fit.correlation, fit)
    refusal.or_result(fit.hdi, fit, fit.names[1])
  end
end

return { examples = examples, try = try }
