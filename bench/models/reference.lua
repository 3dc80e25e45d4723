-- Writes reference.csv for each folder, from 40,000 of Stan's draws.
-- From the project's root:  CMDSTAN=DIR bin/ergodic bench/models/reference.lua FOLDER...
local cmdstan = require "bench.cmdstan"

assert(cmdstan.home, "set CMDSTAN to CmdStan's folder")
for _, folder in ipairs(arg) do
  local settings = { draws = 10000, metric = "diag_e", acceptance = 0.95, seed = 100 }
  local rows = cmdstan.sample(cmdstan.build(folder), folder, settings)
  local file <close> = assert(io.open(folder .. "/reference.csv", "w"))
  assert(file:write("name,mean,sd,mcse_mean\n"))
  for _, row in ipairs(rows) do
    assert(row.rhat < 1.005, "Stan did not converge on " .. folder)
    assert(file:write(("%s,%.7g,%.5g,%.3g\n"):format(row.name, row.mean, row.sd, row.mcse_mean)))
  end
end
