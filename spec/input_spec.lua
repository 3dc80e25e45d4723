local mc = require "ergodic"

local function reader(read)
  return function(text, opts)
    local path = os.tmpname()
    assert(io.open(path, "ab")):write(text):close()
    local results = table.pack(pcall(read, path, opts))
    os.remove(path)
    assert(results[1], results[2])
    return table.unpack(results, 2, results.n)
  end
end

local function refuses(read, cases)
  for _, case in ipairs(cases) do
    it("refuses " .. case[1], function()
      assert.error_matches(function() read(case[2]) end, case[3])
    end)
  end
end

describe("mc.read_csv", function()
  local read = reader(mc.read_csv)

  for form, text in pairs({
    ["a plain file"] = "name,mass,n\nwater,1910.4,12000\nZoë,-0.5,3\n",
    ["a byte-order mark and CRLF"] = "\u{FEFF}name,mass,n\r\nwater,1910.4,12000\r\nZoë,-0.5,3\r\n",
    ["CR and no last newline"] = "name,mass,n\rwater,1910.4,12000\rZoë,-0.5,3",
    ["quotes"] = '"name","mass","n"\n"water","1910.4","12000"\n"Zoë","-0.5","3"\n',
    ["tabs"] = "name\tmass\tn\nwater\t1910.4\t12000\nZoë\t-0.5\t3\n",
    ["decimal commas"] = "name;mass;n\nwater;1910,4;12000\nZoë;-0,5;3\n",
    ["semicolons with points"] = "name;mass;n\nwater;1910.4;12000\nZoë;-0.5;3\n",
    ["grouped thousands"] = 'name,mass,n\nwater,"1,910.4","12,000"\nZoë,\u{2212}0.5,3\n',
    ["thousands grouped by points"] = "name;mass;n\nwater;1.910,4;12.000\nZoë;-0,5;3\n",
    ["blanks"] = "name, mass , n\n water , 1910.4,12000 \nZoë, -0.5, 3\n",
    ["empty rows and columns"] = "\nname,mass,n,,\n,,,,\nwater,1910.4,12000,,\n\nZoë,-0.5,3,,\n,,,,\n",
    ["titles"] = 'Masses, by hand\n"Run 5" notes\nJuly,,\n\nname,mass,n\nwater,1910.4,12000\nZoë,-0.5,3\n',
    ["comments"] = "# a, b, c\nname,mass,n\nwater,1910.4,12000\n# checked\nZoë,-0.5,3\n#end\n",
    ["a declared separator"] = "sep=;\nname;mass;n\nwater;1910,4;12000\nZoë;-0,5;3\n",
    ["UTF-16"] = "\xFF\xFE" .. ("name\tmass\tn\nwater\t1910.4\t12000\nZo\xEB\t-0.5\t3\n"):gsub(".", "%0\0"),
  }) do
    it("reads " .. form, function()
      local columns, names = read(text)
      assert.same({ "name", "mass", "n" }, names)
      assert.same({ name = { "water", "Zoë" }, mass = { 1910.4, -0.5 }, n = { 12000, 3 } }, columns)
      assert.equal("integer", math.type(columns.n[1]))
    end)
  end

  it("gives large whole numbers as floats, unless that loses digits", function()
    for _, cell in ipairs({ "1700000000000", '"1,700,000,000,000"' }) do
      local columns = read("time,id\n" .. cell .. ",9007199254740993\n")
      assert.equal(2.89e24, columns.time[1] * columns.time[1])
      assert.equal(9007199254740993, columns.id[1])
    end
  end)

  it("keeps separators, quotes and line breaks inside quotes", function()
    assert.same({ 'a,"b"\nc', '5" pipe', "007" }, read('x,y\n"a,""b""\nc",1\n5" pipe,2\n007,3\n').x)
  end)

  it("reads missing and infinite values", function()
    local y = read("x,y\n1,\n2,NA\n3,-Inf\n4,1e-39\n").y
    assert.is_true(y[1] ~= y[1] and y[2] ~= y[2])
    assert.same({ -math.huge, 1e-39 }, { y[3], y[4] })
  end)

  it("reads each number exactly as Lua does", function()
    math.randomseed(1)
    local cells, expected = {}, {}
    for row = 1, 3000 do
      local format = ("%%.%d%s"):format(math.random(0, 18), row % 2 == 0 and "f" or "g")
      cells[row] = format:format((math.random() - 0.5) * 10 ^ math.random(-8, 20))
      expected[row] = tonumber(cells[row])
    end
    assert.same(expected, read("x\n" .. table.concat(cells, "\n")).x)
  end)

  it("settles doubts from its options", function()
    assert.same({ 1.234 }, read("x;y\n1,234;2\n", { decimal = "," }).x)
    assert.same({ 1234 }, read("x;y\n1,234;2\n", { decimal = "." }).x)
    assert.same({ { 1, 3 }, { 2, 4 } }, (read("1,2\n3,4\n", { header = false })))
    assert.same({ x = { 1 }, y = { 2 } }, (read("# x y\n 1   2\n", { header = 1, separator = " " })))
    assert.same({ "01", "2b" }, read("id,y\n01,1\n2b,2\n", { text = { "id" } }).id)
    assert.same({ "#f00" }, read("x,y\n#f00,1\n", { comment = false }).x)
    assert.same({ 3 }, read("x,y\n#1,2\n3,4\n", { comment = true }).x)
    assert.same({ 1, 2 }, read("x,y\na,1\nb,2\nTotal,3\n", { rows = 2 }).y)
    assert.same({ "µ" }, read("x\n\xB5\n", { encoding = "windows-1252" }).x)
  end)

  refuses(read, {
    { "a title as wide as the table", "Trial, March\nx,y\n1,2\n3,4\n", "line 2: .*if this line is the header" },
    { "a doubtful comma", "x;y\n1;2\n1,234;2\n", 'line 3: "1,234" in column "x" may hold a decimal mark' },
    { "a doubtful point", "x;y\n1.234;2\n", "line 2: .* thousands separator" },
    { "mixed decimal marks", "x;y\n1,5;1\n2,5;1\n3.5;1\n", 'line 4: column "x" holds numbers, but "3.5"' },
    { "text among numbers", 'x,y\n"a\nb",1\n\nc,oops\nd,3\n', 'line 5: column "y" holds numbers, but "oops"' },
    { "percentages", "x,y\n12%,1\n", 'line 2: .*"12%%"' },
    { "blanks as separators", "x y\n1.5 2.5\n", 'line 2: .*"1.5 2.5"' },
    { "a short row", "x,y\n1,2\n3\n4,5\n", "line 3: the table has 2 columns, but this row has 1" },
    { "a long row", "x,y\n1,2\n3,4,5\n6,7\n", "line 3: the table has 2 columns, but this row has 3" },
    { "unquoted decimal commas", "x\n1,5\n2,5\n", "line 2: this row has 2 fields, but line 1 above it has 1" },
    { "an open quote", 'x,y\n1,2\n"3,4\n5,6\n', "line 3: a quoted field is not closed" },
    { "a missing header", "1,2\n3,4\n", "line 1: .* not the header" },
    { "a repeated name", "x,x\n1,2\n", 'line 1: columns 1 and 2 are both named "x"' },
    { "an unnamed column", "x,,z\n1,2,3\n", "line 1: column 2 has values but no name" },
    { "a row that may be a comment", "x,y\n1,2\n#3,4\n", 'line 3: this starts with "#"' },
    { "a row of totals", "x,y\na,1\nb,2\nTotal,3\n", "line 4: .* row of totals" },
    { "another encoding", "x\n\xB5\n", "line 2: this is not UTF%-8" },
    { "an empty file", "", "line 1: found no header" },
  })

  it("names a file that it cannot read, at the user's line", function()
    local _, message = pcall(function() mc.read_csv("no/such.csv") end)
    assert.matches("input_spec.lua:%d+: .*no/such.csv: No such file", message)
    assert.error_matches(function() mc.read_csv("spec") end, "cannot read spec: Is a directory")
  end)

  it("does not read another file than the one named", function()
    assert.error_matches(function() mc.read_csv("spec/data/input/small.csv\0.old") end, "no zero byte")
    assert.error_matches(function() mc.read_json("spec/data/input/small.json\0.old") end, "no zero byte")
  end)

  it("gives columns of one length, or a message with a line, for any text", function()
    math.randomseed(2)
    local pieces = { "a", "b", "1", "2.5", ",", ",", ";", "\n", "\n", '"', " ", "#", "\t", "e", "-" }
    for _ = 1, 1500 do
      local parts = {}
      for index = 1, math.random(25) do
        parts[index] = pieces[math.random(#pieces)]
      end
      local ok, columns, names = pcall(read, table.concat(parts))
      if ok then
        assert(#columns[names[1]] == #columns[names[#names]])
      else
        assert.matches("line %d+: ", columns)
      end
    end
  end)
end)

describe("mc.read_json", function()
  local read = reader(mc.read_json)

  it("reads numbers, arrays and matrices", function()
    local data = mc.read_json("spec/data/input/small.json")
    assert.same({ J = 4, y = { 21, 6.5, -3, 1e-39 }, X = { { 1, 0.25 }, { 1, 1910.4 } } }, data)
    assert.equal("integer", math.type(data.X[2][1]))
  end)

  it("gives integers up to 2^31 throughout a long array", function()
    local data = read(('{"x": [%s 2147483648, 2147483649], "y": [1, "NaN", 2]}'):format(("-3, 0.5, "):rep(255)))
    for i, value in ipairs(data.x) do
      assert.equal(i % 2 == 1 and "integer" or "float", math.type(value))
    end
    assert.same({ 512, 2147483648, "integer" }, { #data.x, data.x[511], math.type(data.y[3]) })
  end)

  it("reads Stan's non-finite numbers", function()
    local x = read('\u{FEFF}{"x": [NaN, "NaN", Inf, "-Inf", Infinity, -Infinity, "Infinity", 1e300]}\r\n').x
    assert.is_true(x[1] ~= x[1] and x[2] ~= x[2])
    assert.same({ math.huge, -math.huge, math.huge, -math.huge, math.huge, 1e300 }, { table.unpack(x, 3) })
  end)

  it("allows one name in two objects, and any text in strings", function()
    assert.same({ a = { a = 1 }, b = 'null "b": {' }, read('{"a": {"a": 1}, "b": "null \\"b\\": {"}'))
  end)

  refuses(read, {
    { "bad syntax", '{"a": 1,\n"b": [1 2]}', "line 2: this is not valid JSON" },
    { "null", '{"a":\n[1, nan,\nnull]}', "line 3: null" },
    { "a repeated name", '{"a": 1,\n"a": 2}', 'line 2: the name "a" appears twice' },
    { "deep nesting", ("["):rep(5000), "too many nested" },
    { "a bare number", "3", "expected an object" },
  })
end)
