-- Runs each suite that is named, in a process of its own, and counts the targets that they miss.

local missed, at_floor, failed = 0, 0, {}

for _, suite in ipairs(arg) do
  local process = assert(io.popen(("%s bench/suites/%s.lua"):format(arg[-1], suite)))
  for line in process:lines() do
    print(line)
    missed = missed + select(2, line:gsub(" MISSED", ""))
    at_floor = at_floor + select(2, line:gsub("x †", ""))
  end
  if not process:close() then
    failed[#failed + 1] = suite
  end
end

print(("\nTargets missed: %d. In %d of them (†), Lua's tables alone cost more than the target allows.")
  :format(missed + at_floor, at_floor))
if failed[1] then
  io.stderr:write("These suites stopped with an error: ", table.concat(failed, ", "), "\n")
  os.exit(1)
end
