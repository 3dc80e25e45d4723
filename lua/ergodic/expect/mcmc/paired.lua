-- The default method: paired replicates, bet on until the evidence is overwhelming or a bug of
-- the size that the test looks for has become unlikely. docs/testing.md proves the error bound.

local core = require "ergodic.core"
local schedule = require "ergodic.expect.mcmc.schedule"

local paired = {}

-- Replicates with long calls are noisier, so they count for less beside the others. They also have
-- a book of their own, where the others do not dilute them.
local LONG_TRUST, LONG_WEIGHT = 0.4, 0.1
local REVERSAL_WEIGHT = 0.5

-- The test passes once its doubt is below this, unless too few replicates have moved to tell.
local PASSING_DOUBT = 0.25
local ENOUGH_MOVES, PATIENCE = 50, 16

---The size of bug that is looked for, in standard errors after n replicates. More statistics need
---a larger one, if a correct sampler is to pass after the same 1.7 n replicates on average.
---@param features integer
---@return number
local function sought_effect(features)
  return math.sqrt(4.5 + 1.05 * math.log(features))
end

---@class ergodic.Ledger the books of one test
---@field books ergodic.core.Book[] all replicates; then the long ones alone, if there are any
---@field reversal_weight number
local Ledger = {}
Ledger.__index = Ledger

---@param session ergodic.Session
---@param count integer of books
---@param reversible boolean
---@return ergodic.Ledger
local function new_ledger(session, count, reversible)
  local books, least_stake = {}, math.min(0.2, 3 / math.sqrt(session.opts.n))
  for i = 1, count do
    books[i] = core.book(session.stats.features, least_stake, reversible)
  end
  return setmetatable({ books = books, reversal_weight = reversible and REVERSAL_WEIGHT or 0 }, Ledger)
end

---@param blocks string[]
---@param shares ergodic.Share[]
function Ledger:add(blocks, shares)
  local main, long = self.books[1], self.books[2]
  main:add(blocks[1], shares[1].plan)
  if long then
    main:add(blocks[2], shares[2].plan, LONG_TRUST)
    long:add(blocks[2], shares[2].plan)
  end
end

---The weighted sum of a book's method over all books.
---@param method "wealth"|"doubt"
---@param argument? number
---@return number
function Ledger:total(method, argument)
  local total = 0
  for i, book in ipairs(self.books) do
    local weight = #self.books == 1 and 1 or i == 1 and 1 - LONG_WEIGHT or LONG_WEIGHT
    local invariance, reversal = book[method](book, argument)
    total = total + weight * ((1 - self.reversal_weight) * invariance + self.reversal_weight * reversal)
  end
  return total
end

---@class ergodic.MethodFinding what a method hands to the diagnosis
---@field failed boolean
---@field p_value number
---@field thinning integer
---@field books ergodic.core.Book[]
---@field worst? integer the feature to blame, if the method chooses it
---@field sensitivity number the smallest bug that is usually caught, in units of one replicate's noise
---@field least_shift? number below which a shift is missed however little noise there is
---@field undecided? boolean the test reached its limit while still in doubt

---@param session ergodic.Session
---@param reversible boolean
---@return ergodic.MethodFinding?
function paired.run(session, reversible)
  local opts = session.opts
  local steps, shares = (reversible and schedule.for_reversibility or schedule.for_invariance)(session)
  if session.fault then
    return nil
  end
  local bets = new_ledger(session, #shares, reversible)
  local effect, most = sought_effect(#session.stats.list), opts.n << (opts.maxseqsteps - 1)
  local peak, doubt = 1, 1
  session:run(shares, most, function(blocks)
    bets:add(blocks, shares)
    peak = math.max(peak, bets:total("wealth"))
    if peak * opts.level >= 1 or session.replicates < opts.n then
      return peak * opts.level >= 1
    end
    doubt = bets:total("doubt", effect * math.sqrt(session.replicates / opts.n))
    return doubt < PASSING_DOUBT
      and (session.replicates >= PATIENCE * opts.n or session:informative(bets.books[1]) >= ENOUGH_MOVES)
  end)
  return {
    failed = peak * opts.level >= 1,
    p_value = 1 / peak,
    thinning = steps,
    books = bets.books,
    sensitivity = math.max(effect / math.sqrt(opts.n), 7 / math.sqrt(most)),
    least_shift = 4 * (5 - math.log(opts.level)) / most,
    undecided = doubt > 100,
  }
end

return paired
