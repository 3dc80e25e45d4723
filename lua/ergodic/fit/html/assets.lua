-- The report's style and its script. The page reads in full without the script, which sorts and
-- filters.

local assets = {}

assets.style = [[
:root { color-scheme: light dark; --faint: #8883; --good: #009e73; --bad: #d55e00; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 1.5rem auto; padding: 0 1rem; }
h1 { font-size: 1.35rem; margin: 0; }
h2 { font-size: 1.1rem; margin: 1.6rem 0 .4rem; }
h3 { font-size: 1rem; margin: 0; }
h1, h3, li, p { overflow-wrap: anywhere; }
header { border-left: .5rem solid var(--bad); background: var(--faint); padding: .8rem 1rem; }
header.converged { border-color: var(--good); }
header p, header ul { margin: .4rem 0 0; }
input { font: inherit; padding: .2rem .5rem; margin-bottom: .5rem; }
.scroll { max-height: 26rem; overflow: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: right; padding: .15rem .6rem; border-bottom: 1px solid var(--faint); white-space: nowrap; }
tr > :first-child { text-align: left; }
thead th { position: sticky; top: 0; background: Canvas; }
th button { all: unset; cursor: pointer; }
th button:focus-visible { outline: auto; }
th[aria-sort=ascending]::after { content: " ↑"; }
th[aria-sort=descending]::after { content: " ↓"; }
.flagged > :first-child::after { content: " ⚠"; color: var(--bad); }
section { border-top: 1px solid var(--faint); padding: .5rem 0; content-visibility: auto;
  contain-intrinsic-size: auto 11rem; }
section div { display: grid; grid-template-columns: repeat(auto-fit, minmax(19rem, 1fr)); }
svg { fill: none; stroke-width: 3; stroke-linejoin: round; stroke-opacity: .8; fill-opacity: .4; overflow: visible; }
text { fill: currentColor; fill-opacity: .8; font-size: 30px; text-anchor: middle; }
text.y { text-anchor: end; }
.axes { stroke: #888; stroke-width: 2; }
]]

assets.script = [[
const filter = document.querySelector("input"), body = document.querySelector("tbody");
filter.hidden = false;
filter.addEventListener("input", () => {
  for (const item of document.querySelectorAll("tbody tr, section"))
    item.hidden = !item.firstElementChild.textContent.toLowerCase().includes(filter.value.toLowerCase());
});
const headers = [...document.querySelectorAll("thead th")];
const names = new Intl.Collator("en", { numeric: true });
headers.forEach((header, column) => header.addEventListener("click", () => {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of headers) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const text = row => row.cells[column].textContent;
  const number = row => Number(text(row).replace(",", ".").replace("inf", "Infinity"));
  const order = column === 0 ? (a, b) => sign * names.compare(text(a), text(b))
    : (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b));
  body.append(...[...body.rows].sort(order));
}));
]]

return assets
