-- The colours of pictures, for files and for terminals. The series are Okabe and Ito's, which
-- stay distinct with colour blindness.

---@alias ergodic.Colour { rgb: string, ansi: integer }

local colours = {
  blue = { rgb = "0072b2", ansi = 34 },
  orange = { rgb = "e69f00", ansi = 33 },
  green = { rgb = "009e73", ansi = 32 },
  red = { rgb = "d55e00", ansi = 31 },
  grey = { rgb = "999999", ansi = 90 },
}

local SERIES = {
  colours.blue, colours.orange, colours.green, { rgb = "cc79a7", ansi = 35 }, { rgb = "56b4e9", ansi = 36 },
  colours.red,
}

---@param index integer
---@return ergodic.Colour
function colours.series(index)
  return SERIES[(index - 1) % #SERIES + 1]
end

return colours
