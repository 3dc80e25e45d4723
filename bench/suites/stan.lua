-- The time that mc.sample's defaults take for 1,000 effective draws, beside CmdStan at its better metric.
-- Arguments are model folders; without any it takes those of bench/models.
local mc = require "ergodic"
local cmdstan = require "bench.cmdstan"
local harness = require "bench.harness"

local DRAWS, SEEDS = 1000, 3

if not cmdstan.home then
  print("\nNo comparison with Stan: set CMDSTAN to CmdStan's folder. bench/models/README.md says how to install it.")
  return
end

local function folders()
  if arg[0]:find("stan%.lua$") and #arg > 0 then
    return arg
  end
  local found = {}
  local listing <close> = assert(io.popen("ls -d bench/models/*/"))
  for line in listing:lines() do
    found[#found + 1] = line
  end
  return found
end

-- The slowest quantity of the reference sets the pace.
local function seconds_per_thousand(summary, seconds, reference)
  local least = math.huge
  for _, name in ipairs(reference.name) do
    least = math.min(least, summary[name].ess_bulk)
  end
  return 1000 * seconds / least
end

local function check_answers(fit, reference, folder)
  local summary = fit:summary()
  for i, name in ipairs(reference.name) do
    local row = summary[name]
    local errors = math.abs(row.mean - reference.mean[i]) / math.sqrt(row.mcse_mean ^ 2 + reference.mcse_mean[i] ^ 2)
    if errors > 5 or math.abs(row.sd / reference.sd[i] - 1) > 0.15 or row.rhat > 1.02 then
      error(("%s, seed %d: %s disagrees with the reference"):format(folder, fit.seed, name), 0)
    end
  end
end

local function median_over_seeds(measure)
  local values = {}
  for seed = 1, SEEDS do
    values[seed] = measure(seed)
  end
  table.sort(values)
  return values[(SEEDS + 1) // 2]
end

-- Our time includes recording the density; Stan's leaves out compiling it.
local function time_ours(folder, reference)
  local data = mc.read_json(folder .. "/data.json")
  local model = dofile(folder .. "/model.lua")(data)
  return median_over_seeds(function(seed)
    collectgarbage()
    local start = os.clock()
    local fit = mc.sample(model, { data = data, draws = DRAWS, seed = seed, workers = 1, progress = false })
    local seconds = os.clock() - start
    check_answers(fit, reference, folder)
    return seconds_per_thousand(fit:summary(), seconds, reference)
  end)
end

local function time_stan(folder, reference, metric)
  local program = cmdstan.build(folder)
  return median_over_seeds(function(seed)
    local summary, seconds = cmdstan.sample(program, folder, { draws = DRAWS, metric = metric, seed = seed })
    return seconds_per_thousand(summary, seconds, reference)
  end)
end

harness.heading("Time for 1,000 effective draws")
local models, log_ours, log_stan = folders(), 0, 0
for _, folder in ipairs(models) do
  local reference = mc.read_csv(folder .. "/reference.csv")
  local diagonal, dense = time_stan(folder, reference, "diag_e"), time_stan(folder, reference, "dense_e")
  local ours, stan = time_ours(folder, reference), math.min(diagonal, dense)
  harness.compare(cmdstan.name_of(folder), ours, dense < diagonal and "Stan, dense" or "Stan, diagonal", stan, 2)
  log_ours, log_stan = log_ours + math.log(ours), log_stan + math.log(stan)
end
harness.compare("geometric mean", math.exp(log_ours / #models), "Stan", math.exp(log_stan / #models), 4)
