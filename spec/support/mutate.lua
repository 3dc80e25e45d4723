-- Small random damage to a string of bytes, drawn from math.random.

local WORDS = {
  "", "\0", "\n", ",", '"', "-", "e", "9999999999999999999999", "1e999", "nan", "0", ".", "[", "=", "%",
  string.pack("d", 0 / 0), string.pack("d", math.huge), string.pack("d", -1), string.pack("d", 1e300),
  string.pack("j", 0), string.pack("j", -1), string.pack("j", 1 << 40),
}

local function mutate_once(bytes)
  local at, word = math.random(#bytes + 1), WORDS[math.random(#WORDS)]
  local kind = math.random(4)
  if kind == 1 then
    return bytes:sub(1, at - 1) .. word .. bytes:sub(at + math.random(0, 3))
  end
  word = kind == 2 and string.char(math.random(0, 255)) or word
  return bytes:sub(1, at - 1) .. word .. bytes:sub(at + #word)
end

return function(bytes)
  for _ = 1, math.random(2) do
    bytes = mutate_once(bytes)
  end
  return bytes
end
