-- What the specs of long runs share: a model for each way of running, and comparing draws bit for bit.

local core = require "ergodic.core"
local mc = require "ergodic"
local shell = require "spec.support.shell"

local runs = {}

runs.y = { 1.2, 0.3, 2.2, 1.7, 0.9 }

runs.model = {
  params = { mu = mc.real(), sigma = mc.positive() },
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 5) + mc.normal.logpdf(p.sigma, 0, 2) end,
  loglik = function(p, y) return mc.normal.logpdf(y, p.mu, p.sigma) end,
  derived = function(p) return { replica = mc.normal.draw(p.mu, p.sigma), coin = math.random(6) } end,
}

local function draw_mu(p, y)
  local total = 0
  for _, value in ipairs(y) do
    total = total + value
  end
  local precision = 1 / 25 + #y / p.sigma ^ 2
  p.mu = mc.normal.draw(total / p.sigma ^ 2 / precision, precision ^ -0.5)
  return p
end

runs.walk = {
  genprior = function() return { x = math.random(), moves = 0 } end,
  stepMCMC = function(state, y)
    return { x = 0.5 * state.x + y[1] * math.random() + mc.normal.draw(0, 1), moves = state.moves + 1 }
  end,
}

-- Its state changes shape only after a while, so the run starts again to keep the derived values alone.
local growing = {
  genprior = function() return { 0 } end,
  stepMCMC = function(state)
    state[#state] = state[#state] + math.random()
    state[#state + 1] = state[#state] > 400 and 0 or nil
    return state
  end,
  derived = function(state) return { length = #state, last = state[#state] } end,
}

local branching = function(p) return p[1] > 0.5 and -p[1] ^ 2 - p[2] ^ 2 or -0.25 - (p[1] - 0.5) ^ 2 - p[2] ^ 2 end

-- A recording cannot see table keys, and no probe lands on this step, so only an audit finds it.
local hidden = {
  params = { x = mc.real() },
  logprior = function(p)
    local is_on_step = ({ [p.x] = true })[p.x + 0] and p.x > 52 and p.x < 60
    return -(p.x - 50) ^ 2 / 2 + (is_on_step and 0.5 or 0)
  end,
}

---Each is a model and its options.
runs.cases = {
  ["NUTS on threads"] = { runs.model, { workers = 2 } },
  ["NUTS on finite differences"] = { runs.model, { kernel = mc.nuts(), compile = false, warmup = 60 } },
  ["Metropolis, thinned"] = { runs.model, { kernel = mc.metropolis{ scale = 0.5 }, thin = 7, warmup = 100 } },
  ["adaptive Metropolis"] = { runs.model, { kernel = mc.adaptive_metropolis(), thin = 2 } },
  ["slice sampling in forked workers"] = { runs.model, { compile = false, workers = 2, chains = 3 } },
  ["a random Gibbs scan"] = {
    runs.model, { kernel = mc.gibbs{ draw_mu, mc.adaptive_metropolis{ on = "sigma" }, scan = "random" } },
  },
  ["a fixed parameter"] = { runs.model, { fixed = { sigma = 1 } } },
  ["stepMCMC"] = { runs.walk, { thin = 3, warmup = 50 } },
  ["stepMCMC in forked workers"] = { runs.walk, { workers = 2, warmup = 50 } },
  ["a state that changes shape"] = { growing, { warmup = 10 } },
  ["a density with branches"] = { branching, { init = { 0, 0 } } },
  ["a restart on the closure"] = { hidden, { init = { x = 0 } } },
}

---A case's options, with others over them.
function runs.options(case, ...)
  local all = { data = runs.y, chains = 2, seed = 11, draws = 1000 }
  for _, more in ipairs({ case[2], ... }) do
    for name, value in pairs(more) do
      all[name] = value
    end
  end
  return all
end

function runs.sample(case, ...)
  return mc.sample(case[1], runs.options(case, ...))
end

---Makes slices short and the clock fast, so that a short run has many checkpoints, in warm-up too.
---They do not wait for the disk, which only a power cut could show. Returns a function that undoes it.
function runs.hurry()
  local wall_seconds, run_engines, sync_file = core.wall_seconds, core.run_engines, core.sync_file
  function core.sync_file() return true end
  function core.wall_seconds() return 1e4 * wall_seconds() end
  function core.run_engines(engines, last, _, threads, rows)
    return run_engines(engines, last, 1e-4, threads, rows and 100)
  end
  return function() core.wall_seconds, core.run_engines, core.sync_file = wall_seconds, run_engines, sync_file end
end

---A `progress` function that raises an error once.
function runs.stop_after(slices)
  return function()
    slices = slices - 1
    assert(slices ~= 0, "stopped on purpose")
  end
end

---The command that runs `code` in a new process, with `mc` and `runs` loaded.
function runs.command(code)
  local prelude = ("package.path, package.cpath = %q, %q; mc, runs = require 'ergodic', require 'spec.support.runs'; ")
    :format(package.path, package.cpath)
  return "lua5.4 -e " .. shell.quote(prelude .. code)
end

---Every file whose name starts with the prefix, by name.
function runs.files(prefix)
  local files = {}
  for path in shell.run("ls -d " .. shell.quote(prefix) .. "_* 2>/dev/null"):gmatch("[^\n]+") do
    files[path] = shell.read(path)
  end
  return files
end

---Every column of every chain as bytes, by name.
function runs.bits(fit)
  local bits = {}
  for _, names in ipairs({ fit.sampler, fit.names }) do
    for _, name in ipairs(names) do
      local values = fit:draws(name)
      for i, value in ipairs(values) do
        values[i] = string.pack("d", value)
      end
      bits[name] = table.concat(values)
    end
  end
  return bits
end

function runs.assert_same_draws(expected, fit)
  local ours, theirs = runs.bits(fit), runs.bits(expected)
  assert(table.concat(expected.names, " ") == table.concat(fit.names, " "), "the names differ")
  assert(expected:size() == fit:size(), ("%d draws, not %d"):format(fit:size(), expected:size()))
  for name, bytes in pairs(theirs) do
    assert(ours[name] == bytes, "the draws of " .. name .. " differ")
  end
end

return runs
