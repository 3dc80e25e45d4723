-- Guesses what a misspelt name was meant to be.

local spelling = {}

---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local above = {}
  for j = 0, #b do
    above[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local replace = above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
      row[j] = math.min(replace, above[j] + 1, row[j - 1] + 1)
    end
    above = row
  end
  return above[#b]
end

---The name that `word` is most likely a slip for, if any.
---@param word any
---@param names string[]
---@return string?
function spelling.closest(word, names)
  if type(word) ~= "string" or #word > 100 then
    return nil
  end
  local best, least = nil, math.min(3, #word // 2 + 1)
  for _, name in ipairs(names) do
    local distance = edit_distance(word:lower(), name:lower())
    if distance < least then
      best, least = name, distance
    end
  end
  return best
end

---The same, as the end of a message.
---@param word any
---@param names string[]
---@return string?
function spelling.hint(word, names)
  local guess = spelling.closest(word, names)
  return guess and ('did you mean "%s"?'):format(guess)
end

return spelling
