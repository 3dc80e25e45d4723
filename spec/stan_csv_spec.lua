local mc = require "ergodic"
local fits = require "spec.support.fits"

local function slurp(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

local function bits(values)
  return string.pack(("d"):rep(#values), table.unpack(values))
end

local function random_fit(names, chains, draws)
  return fits.of_rows({ names = names, seed = math.random(1 << 40) }, function()
    return fits.series(#names + 1, fits.normal)
  end, chains or 2, draws or 5)
end

local function assert_same_draws(expected, actual)
  assert.same(expected.names, actual.names)
  assert.equal(#expected.chains, #actual.chains)
  for _, name in ipairs(expected.names) do
    assert.equal(bits(expected:draws(name)), bits(actual:draws(name)))
  end
end

describe("Stan CSV", function()
  local folder, prefix
  before_each(function()
    math.randomseed(1)
    folder = os.tmpname()
    assert(os.execute(("rm %s && mkdir %s"):format(folder, folder)))
    prefix = folder .. "/run"
  end)
  after_each(function() assert(os.execute("rm -r " .. folder)) end)

  local function listing()
    local process <close> = assert(io.popen("ls " .. folder))
    return (process:read("a"):gsub("\n", " "))
  end

  local function spit(text, name)
    local path = folder .. "/" .. (name or "given.csv")
    local file <close> = assert(io.open(path, "wb"))
    assert(file:write(text))
    return path
  end

  local function header_of(path)
    return slurp(path):match("\n(lp__[^\n]*)")
  end

  describe("fit:save", function()
    it("round-trips every bit, in digits that the C library reads alike", function()
      local values = { 0.0, -0.0, 0.1, 1e23, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 2 ^ 53, 1e17,
        1e-5, 123456.5, math.huge, -math.huge, 0 / 0, -(0 / 0) }
      while #values < 5000 do
        local value = string.unpack("d", string.pack("j", math.random(0)))
        values[#values + 1] = value == value and value or fits.normal()
      end
      local fit = fits.of_rows({ names = { "x" } }, function(_, draw) return { 0, values[draw] } end, 1, #values)
      local paths = fit:save(prefix)
      assert_same_draws(fit, mc.load(paths))
      local row = 0
      for cell in slurp(paths[1]):gmatch("\n0,([^\n]*)") do
        row = row + 1
        assert.is_true(tonumber(cell) == values[row] or cell:find("^-?inf$") ~= nil or cell:find("^-?nan$") ~= nil)
      end
      assert.equal(#values, row)
    end)

    it("round-trips any name, in a header of plain words", function()
      local fit = random_fit {
        "a.b", "a.1", "x,y", 'say "hi"', "two\nlines\r", "θ₁₃", "\xFF\0", " padded ", "", "%41", "%", "mine__", "#c",
        "=1+1", "gap[2]", "z[0]", "z[01]", "t:1", "v[1]", "v[2]", "v", "p.q[1]", "p.q[2]", "M[1,1]", "M[2,1]",
        "M[1,2]", "M[2,2]", "cube[1,1,1]", "[1]",
      }
      local paths = fit:save(prefix)
      assert_same_draws(fit, mc.load(paths))
      assert.matches("^lp__,[%w_%%.,\128-\255]+$", header_of(paths[1]))
      assert.equal(#fit.names, select(2, header_of(paths[1]):gsub(",", "")))
    end)

    it("writes a matrix column after column, as Stan does", function()
      local fit = random_fit { "B[1,1]", "B[1,2]", "B[1,3]", "B[2,1]", "B[2,2]", "B[2,3]", "beta[1]", "beta[2]", "mu" }
      local paths = fit:save(prefix)
      assert.equal("lp__,B.1.1,B.2.1,B.1.2,B.2.2,B.1.3,B.2.3,beta.1,beta.2,mu", header_of(paths[1]))
      local loaded = mc.load(paths)
      assert_same_draws(fit, loaded)
      assert.equal(fit:draws("B[1,3]")[7], loaded:state(7).B[1][3])
      local foreign = mc.load(spit((slurp(paths[1]):gsub("# ergodic[^\n]*\n", ""))))
      assert.same(fit:draws("B[2,1]", 1), foreign:draws("B[2,1]"))
    end)

    it("counts num_samples before thinning, and ends with the times", function()
      local fit = random_fit { "x" }
      fit.thin, fit.warmup = 3, 40
      local text = slurp(fit:save(prefix)[2])
      assert.matches("\n# num_samples = 15\n# num_warmup = 40\n# save_warmup = 0\n# thin = 3\n.*\n# id = 2\n", text)
      assert.matches("Elapsed Time: 0.000 seconds %(Warm%-up%)\n.*%(Sampling%)\n.*%(Total%)\n", text)
    end)

    it("replaces other draws only when told to, and then leaves no chain of theirs", function()
      local old, new = random_fit({ "x" }, 4), random_fit({ "x" }, 2)
      local paths = old:save(prefix)
      assert.error_matches(function() new:save(prefix) end, "run_1.csv already exists.*overwrite = true")
      assert_same_draws(old, mc.load(paths))
      assert_same_draws(new, mc.load(new:save(prefix, { overwrite = true })))
      assert.equal("run_1.csv run_2.csv ", listing())
    end)

    it("leaves the chains of other jobs alone, and another program's too", function()
      local first, second = random_fit({ "x" }, 1), random_fit({ "x" }, 1)
      second.chains[1].id = 2
      second:save(prefix)
      first:save(prefix)
      random_fit({ "x" }, 1):save(prefix, { overwrite = true })
      assert.equal("run_1.csv run_2.csv ", listing())
      spit("lp__,x\n1,2\n", "run_1.csv")
      assert.error_matches(function() first:save(prefix, { overwrite = true }) end, "run_2.csv would be left over")
    end)

    it("saves again once there are more draws, since nothing is lost", function()
      local fit = random_fit({ "x" }, 1)
      fit:save(prefix)
      fit:chain_draws(1):append { 1, 2 }
      assert_same_draws(fit, mc.load(fit:save(prefix)))
    end)

    it("keeps the old files whole when a write fails", function()
      local old = random_fit { "x" }
      local paths = old:save(prefix)
      assert(os.execute(("ln -s /dev/full %s.part"):format(paths[2])))
      assert.error_matches(function() random_fit { "x" }:save(prefix, { overwrite = true }) end,
        "cannot write .*run_2.csv: No space")
      assert_same_draws(old, mc.load(paths))
      assert.equal("run_1.csv run_2.csv ", listing())
      assert.error_matches(function() old:save(folder .. "/missing/run") end, "cannot write .*No such file")
    end)
  end)

  describe("mc.load", function()
    -- CmdStan 2.39's output for 30 steps of warm-up, saved, and 20 more, thinned by 3, with a dense metric.
    local CMDSTAN = "spec/data/stan/line_1.csv"

    it("reads CmdStan's own file without its warm-up", function()
      local fit = mc.load { CMDSTAN }
      assert.same({ "beta[1]", "beta[2]", "sigma" }, fit.names)
      assert.same({ 7, 4, 3, "nuts" }, { fit:size(), fit.seed, fit.thin, fit.kernel })
      assert.same({ beta = { 1.0035184, 0.84893168 }, sigma = 1.4431293 }, fit:state(1))
      assert.equal(3, #fit.chains[1].inverse_metric)
      assert_same_draws(fit, mc.load(fit:save(prefix)))
    end)

    it("takes CmdStan's chains of one run, which can all have one id, for different chains", function()
      local fit = mc.load { CMDSTAN, spit((slurp(CMDSTAN):gsub("1%.4431293", "1.5"))) }
      assert_same_draws(fit, mc.load(fit:save(prefix)))
      assert.error_matches(function() mc.load { CMDSTAN, CMDSTAN } end, "duplicate")
    end)

    it("reads it with a byte-order mark, CRLF, blank lines or no last newline", function()
      local text = slurp(CMDSTAN)
      local variants = { "\u{FEFF}" .. text, text:gsub("\n", "\r\n"), text:gsub("\n", "\n\n"), text:sub(1, -2) }
      for _, variant in ipairs(variants) do
        assert_same_draws(mc.load(CMDSTAN), mc.load(spit(variant)))
      end
    end)

    it("reads numbers as the C library does, and Stan's words for the rest", function()
      local cells = { "9007199254740993", "2.4703282292062328e-324", "1e999", "1E-999", ".5", "+5.", "0e5", "1e23",
        "0.1000000000000000055511151231257827", "18446744073709551616", "0.000000000000000000000000000012" }
      for i = #cells + 1, 2000 do
        local fraction = math.random(0) >> math.random(1, 60)
        cells[i] = ("%d.%de%d"):format(math.random(0, 999), fraction, math.random(-330, 310))
      end
      local draws = mc.load(spit("lp__,x\n0," .. table.concat(cells, "\n0,"))):draws("x")
      assert.same(fits.series(#cells, function(i) return tonumber(cells[i]) + 0.0 end), draws)
      draws = mc.load(spit("lp__,x\n0,inf\n0,-Inf\n0,+infinity\n0,NaN\n0,-nan\n")):draws("x")
      assert.same({ math.huge, -math.huge, math.huge, true, true },
        { draws[1], draws[2], draws[3], draws[4] ~= draws[4], draws[5] ~= draws[5] })
    end)

    it("reads a file of many blocks", function()
      local fit = random_fit({ "x", "y" }, 1, 40000)
      assert.same(fit:summary().y, mc.load(fit:save(prefix)):summary().y)
    end)

    it("says that a file is cut, wherever that loses a digit, and can take the whole rows", function()
      local fit = random_fit({ "x" }, 1)
      local text = slurp(fit:save(prefix)[1])
      local rows_start, rows_end = select(2, text:find("lp__,x\n")), text:find("\n# \n")
      for length = rows_start, rows_end - 1 do
        assert.error_matches(function() mc.load(spit(text:sub(1, length))) end, "given.csv is incomplete.*cut short")
      end
      local partial = mc.load(spit(text:sub(1, rows_end - 3)), { partial = true })
      assert.same({ table.unpack(fit:draws("x"), 1, 4) }, partial:draws("x"))
      assert.is_true(partial.interrupted)
    end)

    it("names the line and the cause", function()
      for text, message in pairs {
        [""] = "has no header line",
        ["a,b\n1,2\n"] = "line 1: this is not Stan CSV",
        ["lp__,x\n"] = "has no draws",
        ["lp__,x,x\n1,2,3\n"] = 'line 1: column 3 repeats the name "x"',
        ["#\nlp__,x\n1,2\n\n1,2,3\n"] = "line 5: there are 3 fields, but the header has 2",
        ["lp__,x\n1,2\n1,0x10\n"] = 'line 3: field 2 is not a plain number: "0x10"',
        ["# method = optimize\nlp__,x\n1,2\n"] = 'method "optimize", not from sampling',
        ["# ergodic_format = 2\nlp__,x\n1,2\n"] = "has format 2",
        ["# num_samples = 1\n# thin = 0\nlp__,x\n1,2\n"] = 'thin cannot be "0"',
        ["# num_samples = 1\nlp__,x\n1,2\n1,2\n"] = "has 2 draws, but its num_samples and thin make 1",
      } do
        assert.error_matches(function() mc.load { spit(text) } end, message)
      end
      assert.error_matches(function() mc.load { prefix } end, "cannot open .*run: No such file")
      assert.error_matches(function() mc.load { folder } end, "cannot read")
    end)

    it("merges chains, but not duplicates or different models", function()
      local a, b = random_fit { "x" }:save(prefix), random_fit { "x" }:save(prefix .. "b")
      local merged = mc.load { a[1], b[1], a[2] }
      assert.same({ 15, nil }, { merged:size(), merged.seed })
      assert_same_draws(merged, mc.load(merged:save(prefix .. "merged")))
      assert.error_matches(function() mc.load { a[1], a[2], spit(slurp(a[1])) } end, "duplicate of .*run_1.csv")
      assert.error_matches(function() mc.load { spit("lp__,x\n1,2\n"), spit("lp__,x\n1,2\n", "copy") } end, "duplicate")
      assert.error_matches(function() mc.load { a[1], spit("lp__,y\n1,2\n") } end, 'has "y" where .* has "x"')
    end)

    it("answers any damage with a printable fit or a message of its own", function()
      local ours = slurp(random_fit { "B[1,1]", "B[1,2]", "c" }:save(prefix)[1])
      local scraps = { "", ",", "\n", "#", ".", "-", "\0", "\xFF", "e999999999999", "%", "[", '"', "__", "=", ".1" }
      for trial = 1, 600 do
        local text = trial % 2 == 0 and ours or slurp(CMDSTAN)
        for _ = 1, math.random(3) do
          local at = math.random(#text)
          text = text:sub(1, at) .. scraps[math.random(#scraps)] .. text:sub(at + math.random(1, 9))
        end
        local loaded, result = pcall(mc.load, spit(text), { partial = true })
        assert.matches(loaded and "[Cc][Oo][Nn][Vv]" or "mc.load: ", tostring(result))
      end
    end)
  end)
end)
