-- Densities, tails and quantiles against values that mpmath computed to 25 digits or more.
local mc = require "ergodic"

local families = {
  norm = "normal", unif = "uniform", exp = "exponential", gamma = "gamma", beta = "beta", chisq = "chisq",
  t = "student_t", cauchy = "cauchy", lnorm = "lognormal", weibull = "weibull", logis = "logistic",
  pois = "poisson", binom = "binomial", nbinom = "negative_binomial", geom = "geometric",
}
local operations = {
  dplain = "pdf", dlog = "logpdf", pplain = "cdf", pupper = "sf", qplain = "quantile", qupper = "isf",
}

local function rows_of(path)
  local rows = {}
  for line in io.lines(path) do
    local cells = {}
    for cell in (line .. ","):gmatch("([^,]*),") do
      cells[#cells + 1] = cell
    end
    cells.line = line
    rows[#rows + 1] = cells
  end
  table.remove(rows, 1)
  return rows
end

local function numbers(cells, first, last)
  local values = {}
  for i = first, last do
    values[#values + 1] = tonumber(cells[i])
  end
  return values
end

local function is_close(got, expected, tolerance)
  return got == expected or math.type(got) == "float" and math.abs(got / expected - 1) <= tolerance
end

-- Enough copies for vector code, and a power of two, so that a sum of them is exact.
local COPIES = 16

local function copies(value)
  local array = {}
  for i = 1, COPIES do
    array[i] = value
  end
  return array
end

local function from_arrays(call, ...)
  local result = call(...)
  return type(result) == "table" and result[1] or result / COPIES
end

-- Adds a line to `misses` unless the call gives `expected`, on a number and on arrays.
local function check(misses, line, call, arguments, expected, tolerance)
  local x, first = arguments[1], arguments[2]
  local got, single = call(table.unpack(arguments)), call({ x }, table.unpack(arguments, 2))
  local many = from_arrays(call, copies(x), table.unpack(arguments, 2))
  local varying = from_arrays(call, x, copies(first), table.unpack(arguments, 3))
  for _, value in ipairs { got, many, varying } do
    if not is_close(value, expected, tolerance) or (type(single) == "table" and single[1] or single) ~= got then
      misses[#misses + 1] = ("%s gave %.17g"):format(line, value)
    end
  end
end

describe("the distributions", function()
  it("match the table of R's families to 1e-10", function()
    local rows, misses = rows_of("spec/data/distributions.csv"), {}
    for _, row in ipairs(rows) do
      local family = families[row[1]:sub(2)]
      local arguments = numbers(row, 2, 5)
      if family == "student_t" then
        arguments[3], arguments[4] = 0, 1
      end
      check(misses, row.line, mc[family][operations[row[1]:sub(1, 1) .. row[7]]], arguments, tonumber(row[6]), 1e-10)
    end
    assert.equal(567, #rows)
    assert.equal("", table.concat(misses, "\n"))
  end)

  it("match the table of extreme parameters and other families to 1e-8", function()
    local rows, misses = rows_of("spec/data/distributions_extreme.csv"), {}
    for _, row in ipairs(rows) do
      check(misses, row.line, mc[row[1]][row[2]], numbers(row, 4, 8), tonumber(row[3]), 1e-8)
    end
    assert.is_true(#rows > 400)
    assert.equal("", table.concat(misses, "\n"))
  end)
end)
