local made_up_fit = require "spec.support.made_up_fit"
local shell = require "spec.support.shell"

local MARKUP = [[</script><img src=x onerror="document.title='ran'">&amp;]]

-- The third name's chains lie apart.
local function troubled_fit()
  math.randomseed(1)
  return made_up_fit({ "mass", "xsec", MARKUP }, 4, 400, function(chain, _, index)
    return ({ 1910 + math.random(), 1e-39 * math.random(), chain + math.random() })[index]
  end)
end

-- Uses the page as a reader would, and leaves what it saw in the title.
local PROBE = [[<script>
const shown = selector => [...document.querySelectorAll(selector)].filter(item => item.offsetHeight > 0);
const firstCells = () => shown("tbody tr").map(row => row.cells[0].textContent);
const seen = { first: document.body.firstElementChild.innerText, worst: firstCells()[0] };
seen.images = document.images.length;
seen.drawn = [...document.querySelectorAll("section svg path:first-child")].filter(p => p.getBBox().width > 0).length;
seen.overflows = document.documentElement.scrollWidth > innerWidth;
document.querySelectorAll("th button")[1].click();
seen.by_mean = firstCells();
const search = document.querySelector("input");
search.value = "XS";
search.dispatchEvent(new Event("input"));
seen.filtered = [firstCells(), shown("section").length];
document.title = "seen:" + encodeURIComponent(JSON.stringify(seen));
</script>]]

describe("fit:report", function()
  local folder
  before_each(function() folder = shell.new_folder() end)
  after_each(function() shell.remove_folder(folder) end)

  it("writes one page that leads with the verdict and keeps names as text", function()
    local fit = troubled_fit()
    local page = shell.read(fit:report(folder .. "/it's `a` page.html"))
    assert.is_false(fit.converged)
    assert.equal(fit:verdict().headline, page:match("<body>%s*<header[^>]*><h1>(.-)</h1>"))
    assert.equal(9, select(2, page:gsub("<svg", "")))
    assert.is_nil(page:find("<img") or page:find("https?:") or page:find("<link"))
  end)

  it("does not grow with the number of draws", function()
    local function size(rows)
      return #shell.read(made_up_fit({ "a" }, 4, rows, function() return math.random() end):report(folder .. "/a.html"))
    end
    math.randomseed(1)
    assert.is_true(size(20000) < 1.1 * size(1000))
  end)

  it("reports a disk that is full", function()
    assert.error_matches(function() troubled_fit():report("/dev/full") end, "cannot write /dev/full: No space")
  end)

  it("can be read, sorted and filtered in a browser #browser", function()
    local fit = troubled_fit()
    local path = fit:report(folder .. "/report.html")
    shell.write(path, shell.read(path) .. PROBE)
    local output = shell.run(table.concat({
      'timeout 120 env -u LD_PRELOAD "${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run',
      "--disable-background-networking --disable-component-update --disable-sync",
      '$([ "$(id -u)" = 0 ] && echo --no-sandbox)', -- it does not start as root without that
      ("--user-data-dir=%s/profile --dump-dom file://%s"):format(folder, path),
    }, " "))
    local encoded = assert(output:match("<title>seen:(.-)</title>"), output:sub(1, 500))
    local seen = require("cjson").decode((encoded:gsub("%%(%x%x)", function(hex)
      return string.char(tonumber(hex, 16))
    end)))
    assert.equal(1, (seen.first:find(fit:verdict().headline, 1, true)))
    seen.first = nil
    assert.same({
      worst = MARKUP, images = 0, drawn = 9, overflows = false,
      by_mean = { "xsec", MARKUP, "mass" }, filtered = { { "xsec" }, 1 },
    }, seen)
  end)
end)
