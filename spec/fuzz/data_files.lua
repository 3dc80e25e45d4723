-- mc.read_csv and mc.read_json.

local in_memory = require "spec.support.in_memory"
local mc = require "ergodic"

local CSV_OPTIONS = { {}, { decimal = "," }, { header = false }, { separator = " ", comment = true }, { header = 2 } }

local function try(bytes)
  in_memory(mc.read_json, bytes)
  local columns = in_memory(mc.read_csv, bytes, CSV_OPTIONS[#bytes % #CSV_OPTIONS + 1])
  local rows
  for _, column in pairs(columns or {}) do
    rows = rows or #column
    assert(#column == rows, "the columns differ in length")
  end
end

local examples = {
  'a,b\n1,"x ""y"""\n2.5,NA\n',
  "sep=;\r\nTitle\r\n\r\nx;y\r\n1.910,4;1 910,4\r\n# note\r\n",
  "\u{FEFF}\tu\tv\nr1\t1'910.4\t12%\nTotal\t1\t2\n",
  "\xFF\xFEa\0|\0b\0\n\0001\0|\0002\0\n\0",
  '{ "N": 2, "X": [[1, -2.5e3], ["NaN", Infinity]], "s": "\\u00e9", "o": { "a": true } }',
}

return { examples = examples, try = try }
