local mc = require "ergodic"
local fits = require "spec.support.fits"

local function assert_close(expected, actual, tolerance, what)
  assert.near(expected, actual, tolerance * math.abs(expected), what)
end

-- From R's posterior 1.4.0, for the draws in chains.csv.
local function oracle_rows()
  local rows, fields = {}, {}
  for line in io.lines("spec/data/chains_summary.csv") do
    local row, column = {}, 0
    for cell in line:gmatch("[^,]+") do
      column = column + 1
      fields[column] = fields[column] or cell
      row[fields[column]] = column == 1 and cell or tonumber(cell)
    end
    rows[#rows + 1] = row.variable ~= "variable" and row or nil
  end
  return rows
end

describe("mc.summarize", function()
  before_each(function() math.randomseed(1) end)

  for _, units in ipairs {
    { 1, 0, 1e-11 }, { 1e-39, 0, 1e-11 }, { 1e300, 0, 1e-11 }, { 1e-300, 0, 1e-11 }, { 0.1, 0.7, 1e-11 },
    { 10.8, 1910.4, 1e-10 }, { 1, 1e9, 1e-5 },
  } do
    local scale, offset, tolerance = table.unpack(units)
    it(("agrees with R's posterior on %g x + %g"):format(scale, offset), function()
      local rows = oracle_rows()
      assert.equal(8, #rows)
      for _, want in ipairs(rows) do
        local got = mc.summarize(fits.oracle_chains(want.variable, function(x) return scale * x + offset end))
        for _, field in ipairs { "mean", "q05", "q50", "q95" } do
          assert.near(want[field], (got[field] - offset) / scale, tolerance, want.variable .. " " .. field)
        end
        for field, unit in pairs { sd = scale, mcse_mean = scale, rhat = 1, ess_bulk = 1, ess_tail = 1 } do
          if want[field] then
            assert_close(want[field], got[field] / unit, tolerance, want.variable .. " " .. field)
          else
            assert.is_nil(got[field])
          end
        end
      end
    end)
  end

  it("agrees with R's posterior on chains of odd length that mix so slowly that they need the FFT", function()
    local chains = {}
    for chain = 1, 3 do
      chains[chain] = fits.series(2001, function(i) return math.sin(i / 900 + chain) + (i * 7919 % 101) / 50 end)
    end
    local got = mc.summarize(chains)
    for field, want in pairs {
      rhat = 1.51060340147, ess_bulk = 5.9484621167, ess_tail = 4028.86471408, mcse_mean = 0.37776178364,
    } do
      assert_close(want, got[field], 1e-9, field)
    end
  end)

  it("leaves everything undefined when a draw is not finite", function()
    for _, bad in ipairs { 0 / 0, math.huge, -math.huge } do
      local chain = fits.series(100, fits.normal)
      chain[51] = bad
      assert.same({}, mc.summarize { chain, fits.series(100, fits.normal) })
    end
  end)

  it("gives a constant exactly, with no diagnostics", function()
    local chain = fits.series(999, function() return 0.1 end)
    assert.same({ mean = 0.1, sd = 0, q05 = 0.1, q50 = 0.1, q95 = 0.1 }, mc.summarize { chain, chain })
  end)

  it("gives chains that are stuck at different values an infinite R-hat", function()
    local row = mc.summarize { fits.series(50, function() return 0.1 end), fits.series(50, function() return 0.3 end) }
    assert.equal(math.huge, row.rhat)
  end)

  it("gives very short chains only what they define", function()
    assert.same({ mean = 2, q05 = 2, q50 = 2, q95 = 2 }, mc.summarize { { 2 } })
    local row = mc.summarize { { 1, 2, 4 }, { 3, 5, 9 } }
    assert.same({ 4, 3.5 }, { row.mean, row.q50 })
    assert.same({}, { row.rhat, row.ess_bulk, row.ess_tail, row.mcse_mean })
    assert.is_nil(mc.summarize { fits.series(11, fits.normal), fits.series(11, fits.normal) }.ess_bulk)
  end)

  it("uses all the draws of unequal chains, and compares them on their common length", function()
    local short, long = fits.series(200, fits.normal), fits.series(300, fits.normal)
    local row, trimmed = mc.summarize { short, long }, mc.summarize { short, table.move(long, 1, 200, 1, {}) }
    assert_close((mc.sum(short) + mc.sum(long)) / 500, row.mean, 1e-12)
    assert_close(trimmed.ess_bulk, row.ess_bulk, 1e-12)
    assert.equal(3, mc.summarize { { 1, 2, 3, 4 }, { 10 } }.q50)
  end)

  it("sorts as table.sort does, whatever the spread of the values", function()
    local spreads = { fits.normal, function() return math.random(-2, 2) end,
      function() return fits.normal() * 10 ^ math.random(-300, 300) end, function() return 1e15 + math.random(99) end }
    for _, draw in ipairs(spreads) do
      for _, twentieths in ipairs { 1, 2, 15, 400 } do
        local values = fits.series(20 * twentieths + 1, draw)
        local row = mc.summarize { values }
        table.sort(values)
        assert.same({ values[twentieths + 1], values[10 * twentieths + 1], values[19 * twentieths + 1] },
          { row.q05, row.q50, row.q95 })
      end
    end
  end)

  it("names what is wrong with its argument", function()
    assert.error_matches(function() mc.summarize { 1, 2, 3 } end, "single chain as { draws }")
    assert.error_matches(function() mc.summarize { { 1, "2" } } end, 'chains%[1%]%[2%] must be a number, got "2"')
    assert.error_matches(function() mc.summarize { {} } end, "chains%[1%] is empty")
  end)
end)

describe("mc.autocorrelation", function()
  local function by_definition(x, lag)
    local mean, products, squares = 0, 0, 0
    for _, value in ipairs(x) do
      mean = mean + value / #x
    end
    for i, value in ipairs(x) do
      squares = squares + (value - mean) ^ 2
      products = products + (value - mean) * ((x[i + lag] or mean) - mean)
    end
    return products / squares
  end

  it("follows its definition, directly and by FFT, in any units", function()
    math.randomseed(2)
    for _, case in ipairs { { 2, 1 }, { 5000, 40 }, { 5000, 300 }, { 1024, 511 }, { 1025, 512 }, { 700, 699 } } do
      local count, lags = table.unpack(case)
      local x = fits.series(count, fits.autoregression(0.95))
      local rho = mc.autocorrelation(fits.series(count, function(i) return 1e-200 * (x[i] + 3) end), lags)
      assert.equal(lags, #rho)
      for _, lag in ipairs { 1, (lags + 1) // 2, lags } do
        assert.near(by_definition(x, lag), rho[lag], 1e-12)
      end
    end
  end)

  it("is undefined for a constant or a NaN, and refuses more lags than there are", function()
    assert.same({}, mc.autocorrelation({ 0.1, 0.1, 0.1 }, 2))
    assert.same({}, mc.autocorrelation({ 1, 0 / 0, 2 }, 2))
    assert.error_matches(function() mc.autocorrelation({ 1, 2, 3 }, 3) end, "lags must be a whole number from 0 to 2")
  end)
end)
