local core = require "ergodic.core"
local frame = require "ergodic.plot.frame"
local joint = require "ergodic.plot.joint"
local made_up_fit = require "spec.support.made_up_fit"
local marginal = require "ergodic.plot.marginal"
local mc = require "ergodic"
local shell = require "spec.support.shell"

local QUIET = { print = false }

local function uniform_fit(names, fields)
  math.randomseed(1)
  return made_up_fit(names, 2, 300, function() return math.random() end, fields)
end

local function ticks_of(values, axis)
  local texts = {}
  for index, tick in ipairs(frame.of({ y = axis, layers = { { x = values, y = values } } }, 5).y.ticks) do
    texts[index] = tick.text
  end
  return texts
end

describe("a series", function()
  it("keeps spikes when it is reduced, and skips what is not finite", function()
    local series = core.series(core.draws_from_array{ 0, 9, 1, 0 / 0, 2, math.huge, -7, 3 }, 1)
    assert.same({ { 1, 2, 7, 8 }, { 0, 9, -7, 3 } }, { series:envelope(2) })
    assert.same({ 2, 2 }, series:counts{ 0, 2, 3 })
    assert.same({ 0, 2 }, series:thin(2))
  end)

  it("counts as a plain loop does", function()
    math.randomseed(3)
    for bins = 1, 20 do
      local values, edges, expected = {}, { 0 }, {}
      for bin = 1, bins do
        edges[bin + 1], expected[bin] = bin, 0
      end
      for index = 1, 200 do
        values[index] = math.random(0, 2 * bins - 1) / 2
        expected[values[index] // 1 + 1] = expected[values[index] // 1 + 1] + 1
      end
      assert.same(expected, core.series(core.draws_from_array(values), 1):counts(edges))
    end
  end)
end)

describe("axes", function()
  it("have round ticks in any units", function()
    assert.same({ "1e-39", "2e-39", "3e-39" }, ticks_of{ 0.7e-39, 3.4e-39 })
    assert.same({ "1000000000.1", "1000000000.2", "1000000000.3" }, ticks_of{ 1e9 + 0.07, 1e9 + 0.34 })
    assert.same({ "1", "10", "100", "1000" }, ticks_of({ 0, 1, 1000 }, { log = true }))
  end)
end)

describe("the panels of a fit", function()
  it("show a histogram as a density, under the prior's", function()
    local layout = { flatten = function(_, state) return { state } end }
    local model = { genprior = function() return 4 * math.random() - 1.5 end }
    local fit = made_up_fit({ "a" }, 1, 1000, function(_, row) return (row - 0.5) / 1000 end,
      { model = model, layout = layout })
    local posterior, prior = table.unpack(marginal.histogram(marginal.of(fit, "a"), 10).layers)
    for index = 2, #posterior.y - 1 do
      assert.near(1, posterior.y[index], 0.02)
    end
    for _, density in ipairs(prior.y) do
      assert.near(0.25, density, 0.025) -- 4.5 standard errors of a spacing of 2,000 draws
    end
  end)

  it("show chains that lie apart at opposite ranks, and tied ones at 1", function()
    local fit = made_up_fit({ "apart", "tied" }, 2, 100, function(chain, row, index)
      return index == 1 and 1000 * chain + row or row % 2
    end)
    assert.same({ 2, 2, 0, 0 }, marginal.rank(marginal.of(fit, "apart"), 2).layers[2].y)
    assert.same({ 1, 1, 1, 1 }, marginal.rank(marginal.of(fit, "tied")).layers[2].y)
  end)

  it("show a walk's accepted and rejected steps", function()
    local fit = uniform_fit({ "x", "y" }, {
      proposals = { { { from = { 0, 0 }, to = { 1, 2 }, accepted = true }, { from = { 1, 2 }, to = { 5, 6 } } } },
    })
    local shown = {}
    for _, layer in ipairs(joint.walk(fit, fit.names, {}).panels[1].layers) do
      shown[layer.label or ""] = { layer.x[1], layer.y[1] }
    end
    assert.same({ { 1, 2 }, { 5, 6 } }, { shown.accepted, shown.rejected })
    assert.matches("1 accepted, 1 rejected", fit:plot("walk", QUIET))
  end)
end)

describe("pictures in the terminal", function()
  it("put the data where the axes say", function()
    local layer = { x = { 0, 1, 2 }, y = { 0, 4, 2 }, style = "points" }
    assert.equal(table.concat({
      "     4┤        o",
      "     2┤                o",
      "     0┤o",
      "      └┬───────┬───────┬",
      "       0       1       2",
    }, "\n"), mc.plot(layer, { print = false, width = 25, height = 3 }))
  end)

  it("fit the width for every kind, whatever the draws", function()
    local values = {
      math.random, function() return 1e-39 * math.random() end, function() return 3 end, function() return 0 / 0 end,
      function() return math.random(3) end, function() return (math.random() - 0.5) * 2 * 1.7e308 end,
      function() return 5e-324 * math.random(3) end, function() return 1 + math.random(2) * 2 ^ -52 end,
      function() return math.random() < 0.1 and math.huge or math.tan(3.14 * math.random()) end,
    }
    math.randomseed(2)
    for _, value in ipairs(values) do
      for _, rows in ipairs({ 1, 2, 60 }) do
        local fit = made_up_fit({ "a", "b" }, 2, rows, function() return value() end)
        for _, kind in ipairs({ "trace", "histogram", "autocorrelation", "rank", "pairs", "correlations" }) do
          for line in fit:plot(kind, { print = false, width = 80 }):gmatch("[^\n]+") do
            assert(utf8.len(line) <= 80, line)
          end
        end
      end
    end
  end)

  it("pick names by their stem, and say when some are left out", function()
    local fit = uniform_fit{ "a", "b[1]", "b[2]", "c", "d" }
    assert.matches("^b%[1%] +b%[2%]\n", fit:plot("trace", { print = false, params = "b", width = 80 }))
    assert.matches("The worst 4 of 5 names", fit:plot("pairs", QUIET))
  end)

  it("keep escape codes in names from the terminal", function()
    assert.matches("a\\x1B[2J\\x0Ab", uniform_fit{ "a\27[2J\nb" }:plot("trace", QUIET), 1, true)
  end)

  it("show pulls, a predictive check and a failed test", function()
    local pulls = uniform_fit{ "a" }:plot("pulls", { print = false, prior_mean = { 0 }, prior_sd = { 1 } })
    assert.matches("a┤.*o", pulls)
    local check = { observed = { 2, 2 }, replicated = { 1, 3 }, p_value = 0.25 }
    assert.matches("p = 0.250.*observed", mc.plot(check, QUIET))
    local report = require("ergodic.expect.report").new{
      title = "test", verdict = "fail", headline = "mu is too wide",
      picture = { statistic = "mu", labels = { "< 0", ">= 0" }, expected = { 0.5, 0.5 }, observed = { 0.2, 0.8 } },
    }
    assert.matches("mu is too wide.*>= 0.*expected", mc.plot(report, QUIET))
  end)

  it("name the cause of misuse", function()
    local fit = uniform_fit{ "sigma" }
    assert.error_matches(function() fit:plot("pie") end, 'one of .*"trace"')
    assert.error_matches(function() fit:plot("trace", { params = "sigam" }) end, 'did you mean "sigma"')
    assert.error_matches(function() fit:plot("walk") end, "record = true")
    assert.error_matches(function() fit:plot("trace", { file = "a.gif" }) end, "must end in .png")
    assert.error_matches(function() mc.plot{ x = { 1 }, y = { 1, 2 } } end, "x has 1 values, but y has 2")
    assert.error_matches(function() mc.plot{ 1, "two" } end, "y%[2%] must be a number")
  end)
end)

describe("picture files", function()
  local folder
  before_each(function() folder = shell.new_folder() end)
  after_each(function() shell.remove_folder(folder) end)

  it("come in each format", function()
    local fit = uniform_fit{ "a", "b" }
    for _, case in ipairs({
      { "trace", "png", "^\x89PNG" }, { "histogram", "pdf", "^%%PDF" }, { "pairs", "svg", "</svg>" },
      { "correlations", "SVG", "Posterior correlation" },
    }) do
      assert.matches(case[3], shell.read(fit:plot(case[1], { file = folder .. "/picture." .. case[2] })))
    end
  end)

  it("keep names and paths as text", function()
    local touch = "touch " .. folder .. "/ran"
    for _, name in ipairs({ "`" .. touch .. "`", "-1.25e-39[12]", "a_b^{c} @d %s \\n é", "\"';<b>&" }) do
      local path = ("%s/|%s\n$(x) '`.svg"):format(folder, name:gsub("/", ""))
      uniform_fit{ name }:plot("correlations", { file = path, title = name })
      local shown = shell.read(path):gsub("&lt;", "<"):gsub("&gt;", ">"):gsub("&amp;", "&")
      assert.equal(3, select(2, shown:gsub(">" .. name:sub(1, 30):gsub("%p", "%%%0"), ""))) -- the title and two ticks
    end
    assert.is_nil(io.open(folder .. "/ran"))
  end)

  it("keep SVG well formed", function()
    local page = shell.read(mc.plot({ y = { 1, 2 }, label = "]]> &#x0; <b>" }, { file = folder .. "/a.svg" }))
    assert.is_nil(page:find("]]> ", 1, true) or page:find("&#x0", 1, true) or page:find("<b>", 1, true))
  end)

  it("say when gnuplot is missing or the path cannot be written", function()
    local code = ("mc.plot({ 1, 2 }, { file = '%s/a.png' })"):format(folder)
    local command = ("lua=$(command -v lua5.4); PATH=%s $lua bin/ergodic -e %s"):format(folder, shell.quote(code))
    assert.matches("picture files need gnuplot", (shell.run(command)))
    assert.is_nil(io.open(folder .. "/a.png"))
    assert.error_matches(function() mc.plot({ 1 }, { file = folder .. "/no/a.svg" }) end, "cannot write .*No such file")
  end)
end)
