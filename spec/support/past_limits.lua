-- Goes past each limit, and prints each case that is not refused at once and for the right reason.

local mc = require "ergodic"

local MOST_SECONDS = os.getenv("ERGODIC_SANITIZER") and 20 or 2

local function density() return 0 end
local function normal(x) return -x * x end
local function keep(state) return state end
local function uniforms(n) return mc.uniform.draw(0, 1, n) end
local function zeros(n) return mc.bernoulli.draw(0, n) end

local function nested(depth, wrap)
  local value = 1
  for _ = 1, depth do
    value = wrap and wrap(value) or { value }
  end
  return value
end

local cyclic = {}
cyclic.self = cyclic

local function sample(opts, model)
  opts.init = opts.init or 0
  return function() return mc.sample(model or normal, opts) end
end

local function test(opts)
  return function() return mc.check_mcmc({ genprior = math.random, stepMCMC = keep }, opts) end
end

local function repeated(value, count)
  local array = {}
  for i = 1, count do
    array[i] = value
  end
  return array
end

local function read(reader, text)
  return function()
    local path = os.tmpname()
    local _ <close> = setmetatable({}, { __close = function() os.remove(path) end })
    assert(io.open(path, "wb")):write(text):close()
    return reader(path)
  end
end

local cases = {
  { "draws must be a whole number from 1 to 1000000000", sample { draws = 1e13 } },
  { "too many draws", sample { draws = 1e9 } },
  { "draws times thin", sample { draws = 1e4, thin = 1e9 } },
  { "warmup must be", sample { warmup = 1e13 } },
  { "chains must be a whole number from 1 to 10000", sample { chains = 10001 } },
  { "workers must be a whole number from 1 to 256", sample { workers = 257 } },
  { "no/such/folder", sample { output = "no/such/folder/run", warmup = 1e12 } },
  { 'a table in its field "self"', sample({ init = cyclic }, density) },
  { "nested", sample({ init = nested(1e5) }, { stepMCMC = keep }) },
  { "1000000", sample({ init = repeated(zeros(1e5), 1e5) }, density) },
  { "more than 1000000 numbers", function() return mc.sample { params = mc.real(1e6, 1e6), logprior = density } end },
  { "max_depth must be", function() return mc.nuts { max_depth = 21 } end },
  { "32", function() return nested(33, function(part) return mc.gibbs { part == 1 and keep or part } end) end },
  { "100000", function() return mc.gibbs(repeated(mc.gibbs(repeated(keep, 1000)), 1000)) end },
  { "100 deep", function() return mc.chain({ stepMCMC = keep }, { init = nested(101) }):save() end },
  { "draws must be", function() return sample {} ():extend(1e13) end },
  { "too many draws", function() return sample {} ():extend(1e9) end },
  { "from 0 to 100000000", function() return mc.normal.draw(0, 1, 1e13) end },
  { "too many", function() return mc.dirichlet.draw(uniforms(1000), 1e8) end },
  { "from 1 to 5000", function() return mc.mvnormal(zeros(5001), {}) end },
  { "n must be", function() return mc.integrate(keep, uniforms, { n = 1e13 }) end },
  { "peaks must be", function() return mc.inversion { pdf = math.abs, peaks = zeros(10001) } end },
  { "n must be", test { n = 1e13 } },
  { "maxseqsteps must be", test { maxseqsteps = 31 } },
  { "thinning must be", test { thinning = 1e13 } },
  { "200 deep", function() return mc.check_mcmc { genprior = function() return nested(201) end, stepMCMC = keep } end },
  { "100000", read(mc.read_csv, ("x,"):rep(100001) .. "x\n") },
  { "nested", read(mc.read_json, ("["):rep(1e6)) },
  { "256 MiB", function() return mc.read_csv("/dev/zero") end },
  { "32 MiB", function() return mc.load("/dev/zero") end },
  { "limit of 100", function() return mc.plot(repeated({ 1, 2 }, 101)) end },
}

for i, case in ipairs(cases) do
  local start = os.clock()
  local ok, message = pcall(case[2])
  if ok or not (message:find("^[^:]*past_limits.lua:%d+: ") and message:find(case[1], 1, true)) then
    print(("case %d wants %q: %s"):format(i, case[1], ok and "no error" or message))
  elseif os.clock() - start > MOST_SECONDS then
    print(("case %d took %.1f s"):format(i, os.clock() - start))
  end
end
print("done")
