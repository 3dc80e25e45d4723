-- Puts a fit's files on disk without losing other draws or leaving an older run's chains among them.

local columns = require "ergodic.files.stan.columns"
local core = require "ergodic.core"
local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local guard = require "ergodic.base.guard"
local headers = require "ergodic.files.stan.header"
local needs = require "ergodic.base.needs"
local options = require "ergodic.base.options"
local read = require "ergodic.files.stan.read"
local tables = require "ergodic.base.tables"

local save = {}

local CALL = "fit:save"
local OPTIONS = { overwrite = options.typed("boolean", false) }
local HEADER_BYTES = 1 << 20

---@param prefix string
---@param number integer|string
---@return string
local function path_of(prefix, number)
  return prefix .. "_" .. number .. ".csv"
end

---Chain numbers, so that the jobs of an array can share a prefix; positions where those repeat.
---@param fit ergodic.Fit
---@return integer[]
local function file_numbers(fit)
  local ids, positions, seen, repeated = {}, {}, {}, false
  for i, chain in ipairs(fit.chains) do
    ids[i], positions[i], repeated = chain.id, i, repeated or seen[chain.id]
    seen[chain.id] = true
  end
  return repeated and positions or ids
end

---The start of a file, or nil if there is no such file.
---@param path string
---@return string?
local function start_of(path)
  local file <close> = disk.find(CALL, path)
  return file and file:read(0, HEADER_BYTES)
end

---@param start? string of a file
---@return string? the numbers of the files that were saved with it
local function companions(start)
  return start and start:match("\n# ergodic_files = ([-0-9,]+)")
end

---Files that were saved along with one that is being replaced, but are not replaced themselves.
---Another program's files do not list their companions, so those are the ones numbered next.
---@param prefix string
---@param numbers integer[]
---@return string[]
local function stale_paths(prefix, numbers)
  local stale, settled, lists = {}, {}, {}
  for _, number in ipairs(numbers) do
    settled[path_of(prefix, number)] = true
  end
  for _, number in ipairs(numbers) do
    local start, following = start_of(path_of(prefix, number)), path_of(prefix, number + 1)
    local list = companions(start)
    if start and not list and not settled[following] and start_of(following) then
      errors.raise("%s: %s would be left over from another run; remove it or choose another prefix", CALL, following)
    end
    for other in (list and not lists[list] and list or ""):gmatch("[^,]+") do
      local path = path_of(prefix, other)
      if not settled[path] and companions(start_of(path)) == list then
        stale[#stale + 1], settled[path] = path, true
      end
    end
    lists[list or ""] = true
  end
  return stale
end

---Whether the file holds only an earlier state of this chain, as it does after `fit:extend`.
---A run's `output` holds more than its draws: its checkpoints refer to it.
---@param path string
---@param fit ergodic.Fit
---@param chain integer
---@return boolean
local function is_earlier_save(path, fit, chain)
  local file = guard.attempt(read.file, CALL, path)
  return file ~= nil and not file.settings.ergodic_run and file.draws:rows() > 0
    and table.concat(file.names, "\0") == table.concat(fit.names, "\0")
    and core.draws_start_with(fit:chain_draws(chain), file.draws)
end

---@param path string
local function refuse_to_replace(path)
  errors.raise("%s: %s already exists and holds other draws; choose another prefix, or pass { overwrite = true }",
    CALL, path)
end

---@param path string
---@param fit ergodic.Fit
---@param chain integer
---@param numbers integer[]
local function write_draft(path, fit, chain, numbers)
  local draws = fit:chain_draws(chain)
  local header = headers.text(fit, fit.chains[chain], draws:rows(), numbers)
  local _, order = columns.encode(fit.sampler, fit.names)
  local file <close> = disk.to_replace(CALL, path .. ".part", path)
  file:append(header)
  file:write_rows(#header, draws, order, 1, 0)
  file:append(headers.footer(fit.chains[chain]))
  file:close()
end

---Nothing is replaced until every chain has been written in full.
---@param paths string[]
---@param fit ergodic.Fit
---@param numbers integer[]
local function write_all(paths, fit, numbers)
  local _ <close> = guard.finally(function()
    for _, path in ipairs(paths) do
      os.remove(path .. ".part")
    end
  end)
  for chain, path in ipairs(paths) do
    write_draft(path, fit, chain, numbers)
  end
  for _, path in ipairs(paths) do
    disk.check(CALL, "write", path, os.rename(path .. ".part", path))
  end
end

---@param fit ergodic.Fit
---@param prefix any
---@param opts any
---@return string[]
function save.fit(fit, prefix, opts)
  needs.library(CALL, "io")
  needs.library(CALL, "os")
  options.check_value(CALL, "the prefix", prefix, options.path)
  local overwrite = options.check(CALL, opts, OPTIONS).overwrite
  if fit.sampler[1] ~= "lp__" then
    errors.raise("%s: these draws do not come from a chain, so they have no lp__ column", CALL)
  elseif fit.output == prefix and start_of(fit.paths[1]) then
    return tables.slice(fit.paths)
  end
  local numbers, paths = file_numbers(fit), {}
  for chain, number in ipairs(numbers) do
    paths[chain] = path_of(prefix, number)
    if not overwrite and start_of(paths[chain]) and not is_earlier_save(paths[chain], fit, chain) then
      refuse_to_replace(paths[chain])
    end
  end
  local stale = stale_paths(prefix, numbers)
  if stale[1] and not overwrite then
    refuse_to_replace(stale[1])
  end
  write_all(paths, fit, numbers)
  for _, path in ipairs(stale) do
    disk.check(CALL, "remove", path, os.remove(path))
  end
  return paths
end

return save
