-- Reading data files, beside R's read.csv.

local harness = require "bench.harness"
local mc = require "ergodic"

local function decimal() return ("%.15g"):format(math.random() * 200 - 100) end
local function short() return ("%.2f"):format(math.random() * 1000) end
local function count() return tostring(math.random(0, 500)) end
local function label() return ('"group %d"'):format(math.random(20)) end

local function write_table(rows, makers)
  local path, cells = os.tmpname(), {}
  local file <close> = assert(io.open(path, "w"))
  for row = 0, rows do
    for index, make in ipairs(makers) do
      cells[index] = row == 0 and "x" .. index or make()
    end
    file:write(table.concat(cells, ","), "\n")
  end
  return path
end

local wide = {}
for index = 1, 135 do
  wide[index] = decimal
end

local cases = {
  { "100 rows, 4 mixed columns", 100, { count, label, short, decimal } },
  { "250,000 rows, 4 mixed columns", 250000, { count, label, short, decimal } },
  { "250,000 rows, 4 columns of counts", 250000, { count, count, count, count } },
  { "4,000 rows, 135 columns of decimals", 4000, wide },
}

math.randomseed(1)
harness.heading("Reading data")
for _, case in ipairs(cases) do
  local path = write_table(case[2], case[3])
  local ours = harness.seconds(function() mc.read_csv(path) end)
  local theirs = harness.r(("report('read', seconds(function() read.csv(%q)))"):format(path)).read
  harness.compare("read_csv, " .. case[1], ours, "R read.csv", theirs, 2)
  os.remove(path)
end
