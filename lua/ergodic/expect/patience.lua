-- When a test that bets on its accumulated evidence stops looking.
--
-- Such a test fails as soon as its p-value reaches the level, and stopping sooner for any other
-- reason cannot raise the chance of that. So this rule only trades power against cost.

local patience = {}

local FIRST_THRESHOLD = 0.2
local OVERWHELMING = 1e-6

---Judges a look that did not fail.
---@param opts table checked common options
---@param look integer from 1
---@param suspicion number an approximate p-value of all the evidence so far
---@return "pass"|"continue"|"undecided" # undecided: the looks ran out on evidence that is strong but no proof
function patience.judge(opts, look, suspicion)
  if look >= opts.maxseqsteps then
    return suspicion < math.min(OVERWHELMING, opts.level) and "undecided" or "pass"
  end
  return suspicion > FIRST_THRESHOLD / 2 ^ (look - 1) and "pass" or "continue"
end

return patience
