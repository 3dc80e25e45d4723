-- Running the C hosts that `make hosts` builds.

local shell = require "spec.support.shell"

local hosts = { build = os.getenv("ERGODIC_BUILD") or "build" }

---Returns a program's output and exit code. One that hangs is killed, and so fails.
function hosts.run(program, arguments, environment)
  return shell.run(("%s timeout 600 %s %s"):format(environment or "LC_ALL=C",
    shell.quote(hosts.build .. "/" .. program), arguments or ""))
end

---The same, with some Lua source as the script "user.lua".
function hosts.run_source(program, source, arguments, environment)
  local folder = shell.new_folder()
  shell.write(folder .. "/user.lua", source)
  local output, code = hosts.run(program, shell.quote(folder .. "/user.lua") .. " " .. (arguments or ""), environment)
  shell.remove_folder(folder)
  return output, code
end

---Lua source that defines `model`, a normal one with every closure, and its data `y`.
hosts.MODEL = [[
local y = { 1.2, 0.4, 2.9, 1.7, 0.8, 2.2 }
local model = {
  params = { mu = mc.real(), Sigma = mc.positive() },
  genprior = function() return { mu = mc.normal.draw(0, 10), Sigma = mc.gamma.draw(2, 1) } end,
  gendata = function(p) return mc.normal.draw(p.mu, p.Sigma, 6) end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 10) + mc.gamma.logpdf(p.Sigma, 2, 1) end,
  loglik = function(p, data) return mc.normal.logpdf(data, p.mu, p.Sigma) end,
  derived = function(p) return { cv = p.Sigma / p.mu, Twice = 2 * p.mu } end,
}
]]

---Runs source in spec/hosts/probe.c, after hosts.MODEL. Returns what it printed, or raises if it failed.
function hosts.probe(source, left_out, environment)
  local script = "local mc = ...\n" .. hosts.MODEL .. source
  local output, code = hosts.run_source("hosts/probe", script, left_out, environment)
  return code == 0 and output or error(("exit code %d: %s"):format(code, output), 2)
end

return hosts
