-- Builds and runs a model folder's model.stan with the CmdStan that CMDSTAN names.
local mc = require "ergodic"

local cmdstan = { home = os.getenv("CMDSTAN") }

local function shell(format, ...)
  local words = {}
  for i, word in ipairs({ ... }) do
    words[i] = "'" .. tostring(word):gsub("'", "'\\''") .. "'"
  end
  local command = format:format(table.unpack(words))
  assert(os.execute(command), "failed: " .. command)
end

function cmdstan.name_of(folder)
  return folder:match("([^/]+)/*$")
end

---Compiles the model unless it is up to date, and returns the program's path.
function cmdstan.build(folder)
  local cache = cmdstan.home .. "/versus"
  local program, source = cache .. "/" .. cmdstan.name_of(folder), folder .. "/model.stan"
  shell("mkdir -p %s", cache)
  shell("cmp -s %s %s.stan || cp %s %s.stan", source, program, source, program)
  shell("env -u STAN make -s -C %s %s >/dev/null", cmdstan.home, program)
  return program
end

local function seconds_in(path)
  local file <close> = assert(io.open(path))
  return tonumber(file:read("a"):match(" (%S+) seconds %(Total%)"))
end

-- In order and by name.
local function rows_of(columns)
  local rows = {}
  for i, name in ipairs(columns.name) do
    if not name:find("__$") then
      rows[name] = {
        name = name, mean = columns.Mean[i], sd = columns.StdDev[i], mcse_mean = columns.MCSE[i],
        ess_bulk = columns.ESS_bulk[i], rhat = columns.R_hat[i],
      }
      rows[#rows + 1] = rows[name]
    end
  end
  return rows
end

---Runs four chains. Returns stansummary's rows for the parameters, and the seconds
---that Stan's own clock gave to warm-up and sampling.
function cmdstan.sample(program, folder, settings)
  local paths, seconds = {}, 0
  for chain = 1, 4 do
    paths[chain] = ("%s_%d.csv"):format(program, chain)
    shell("%s sample num_samples=%s adapt delta=%s algorithm=hmc metric=%s id=%s random seed=%s "
      .. "data file=%s/data.json output file=%s refresh=0 >/dev/null 2>&1",
      program, settings.draws, settings.acceptance or 0.8, settings.metric, chain, settings.seed, folder, paths[chain])
    seconds = seconds + seconds_in(paths[chain])
  end
  shell("rm -f %s.csv && %s/bin/stansummary --sig_figs 7 --csv_filename %s.csv %s %s %s %s >/dev/null",
    program, cmdstan.home, program, table.unpack(paths))
  shell("sed -i '/^#/d' %s.csv && rm %s %s %s %s", program, table.unpack(paths))
  return rows_of(mc.read_csv(program .. ".csv", { header = 1 })), seconds
end

return cmdstan
