-- Reading data files, beside R's read.csv and a bare JSON decoder.

local cjson = require "cjson"
local mc = require "ergodic"
local sizes = require "bench.sizes"

local function decimal() return ("%.15g"):format(math.random() * 200 - 100) end
local function short() return ("%.2f"):format(math.random() * 1000) end
local function count() return tostring(math.random(0, 500)) end
local function label() return ('"group %d"'):format(math.random(20)) end

local paths = {}

local function write_file(text)
  paths[#paths + 1] = os.tmpname()
  local file <close> = assert(io.open(paths[#paths], "w"))
  assert(file:write(text))
  return paths[#paths]
end

local function csv_case(name, cell_count, makers)
  local lines, cells = {}, {}
  for row = 0, cell_count // #makers do
    for index, make in ipairs(makers) do
      cells[index] = row == 0 and "x" .. index or make()
    end
    lines[row + 1] = table.concat(cells, ",") .. "\n"
  end
  local path = write_file(table.concat(lines))
  return { "`read_csv`, " .. name, function() mc.read_csv(path) end, "read.csv", ("read.csv(%q)"):format(path) }
end

local function json_case(n)
  local path = write_file(cjson.encode({ x = mc.normal.draw(0, 1, n // 2), y = mc.poisson.draw(9, n // 2) }))
  local function decode()
    local file <close> = assert(io.open(path))
    cjson.decode(file:read("a"))
  end
  return { "`read_json`", function() mc.read_json(path) end, "cjson, with no checks", decode, target = false }
end

local wide = {}
for index = 1, 100 do
  wide[index] = decimal
end

local function cases(n)
  return {
    csv_case("4 mixed columns", n, { count, label, short, decimal }),
    csv_case("4 columns of counts", n, { count, count, count, count }),
    csv_case("100 columns of decimals", n, wide),
    json_case(n),
  }
end

math.randomseed(1)
mc.seed(1)
sizes { title = "Reading n cells of data", small = 400, large = 1000000, cases = cases }
for _, path in ipairs(paths) do
  os.remove(path)
end
