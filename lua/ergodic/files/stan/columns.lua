-- Names as people read them, `B[1,2]`, and as Stan's readers need them, `B.1.2`.
--
-- Those readers take a dot for an index, a final "__" for a column of the sampler, and a matrix to be
-- whole and stored column after column. Whatever else a name holds is written as %XX.

local columns = {}

---@param byte string
---@return string
local function percent(byte)
  return ("%%%02X"):format(byte:byte())
end

---Text that is safe on a comment line.
---@param text string
---@return string
function columns.escape(text)
  return (text:gsub(utf8.len(text) and "[\0-\31\127%%=]" or "[\0-\31\127-\255%%=]", percent))
end

---@param text string
---@return string
function columns.unescape(text)
  return text == "%" and "" or (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

---A name as one word, with no separator of any kind.
---@param name string
---@return string
function columns.word(name)
  local word = name:gsub(utf8.len(name) and "[^A-Za-z0-9_\128-\255]" or "[^A-Za-z0-9_]", percent):gsub("__$", "_%%5F")
  return name == "" and "%" or word
end

---Splits `B[1,2]` into "B" and { 1, 2 }. Any other name is its own stem, with no indices.
---@param name string
---@return string stem
---@return integer[] indices
function columns.split(name)
  local stem, list = name:match("^([^%[]*)%[([0-9,]+)%]$")
  local indices = {}
  for index in (list or ""):gmatch("[1-9][0-9]*") do
    indices[#indices + 1] = #index < 10 and tonumber(index) or nil
  end
  if not list or table.concat(indices, ",") ~= list then
    return name, {}
  end
  return stem, indices
end

---The stem and size of the whole vector or matrix that starts at `names[first]`, if one does.
---@param names string[]
---@param first integer
---@param by_column boolean whether a matrix runs down its columns
---@return string stem
---@return integer[]? size
local function array_at(names, first, by_column)
  local stem, start = columns.split(names[first])
  if #start == 0 or #start > 2 or start[1] ~= 1 or (start[2] or 1) ~= 1 then
    return stem, nil
  end
  local last = first
  while names[last + 1] and names[last + 1] ~= names[first] and columns.split(names[last + 1]) == stem do
    last = last + 1
  end
  local _, size = columns.split(names[last])
  local rows, width = size[1], size[2] or 1
  if #size ~= #start or rows * width ~= last - first + 1 then
    return stem, nil
  end
  for offset = 0, last - first do
    local row, column = offset // width, offset % width
    if by_column then
      row, column = offset % rows, offset // rows
    end
    if names[first + offset] ~= ("%s[%d%s]"):format(stem, row + 1, size[2] and "," .. column + 1 or "") then
      return stem, nil
    end
  end
  return stem, size
end

---Returns the positions of the names with each whole matrix transposed, and the set of positions in whole arrays.
---@param names string[]
---@param by_column boolean how the matrices run in `names`
---@return integer[], table<integer, true>
local function transpose(names, by_column)
  local order, in_array, taken = {}, {}, {}
  for _, name in ipairs(names) do
    taken[name] = true
  end
  while #order < #names do
    local first = #order + 1
    local stem, size = array_at(names, first, by_column)
    if size and not taken[stem] then
      taken[stem] = true
      local runs, length = size[1], size[2] or 1
      if by_column then
        runs, length = length, runs
      end
      for offset = 0, runs * length - 1 do
        order[first + offset], in_array[first + offset] = first + offset % runs * length + offset // runs, true
      end
    else
      order[first] = first
    end
  end
  return order, in_array
end

---The header's fields, and for each the column of the draws that it holds.
---@param sampler string[]
---@param names string[]
---@return string[] fields
---@return integer[] order
function columns.encode(sampler, names)
  local fields, order = {}, {}
  for i, name in ipairs(sampler) do
    fields[i], order[i] = name, i
  end
  local positions, in_array = transpose(names, false)
  for i, position in ipairs(positions) do
    local stem, indices = columns.split(names[position])
    order[#sampler + i] = #sampler + position
    fields[#sampler + i] = in_array[position] and columns.word(stem) .. "." .. table.concat(indices, ".")
      or columns.word(names[position])
  end
  return fields, order
end

---@param field string
---@param ours boolean
---@return string
local function decode_name(field, ours)
  local stem, indices = field:match("^([^.]+)%.([0-9][0-9.]*)$")
  stem = stem or field
  return (ours and columns.unescape(stem) or stem) .. (indices and "[" .. indices:gsub("%.", ",") .. "]" or "")
end

---The reverse of `encode`. Names from another program keep their order and their percent signs.
---@param fields string[]
---@param ours boolean
---@return string[] sampler
---@return string[] names
---@return integer[] order
function columns.decode(fields, ours)
  local sampler, in_file, order = {}, {}, {}
  for i, field in ipairs(fields) do
    if #sampler == i - 1 and field:find("__$") then
      sampler[i] = field
    else
      in_file[#in_file + 1] = decode_name(field, ours)
    end
    order[i] = i
  end
  if not ours then
    return sampler, in_file, order
  end
  -- A matrix that was escaped, not indexed, stays as it is.
  local indexed, names = {}, {}
  for i, name in ipairs(in_file) do
    indexed[i] = fields[#sampler + i]:find(".", 1, true) and name or "[" .. i
  end
  for i, position in ipairs((transpose(indexed, true))) do
    names[i], order[#sampler + position] = in_file[position], #sampler + i
  end
  return sampler, names, order
end

return columns
