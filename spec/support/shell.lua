-- Running commands, and scratch folders, for the specs of the command and of pictures.

local shell = {}

function shell.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---Returns what a command wrote to either stream, and its exit code.
function shell.run(command)
  local process = assert(io.popen("{ " .. command .. "\n} 2>&1"))
  local output = process:read("a")
  return output, select(3, process:close())
end

function shell.new_folder()
  return (shell.run("mktemp -d"):gsub("\n$", ""))
end

function shell.remove_folder(folder)
  shell.run("rm -r -- " .. shell.quote(folder))
end

function shell.write(path, text)
  assert(io.open(path, "wb")):write(text):close()
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

shell.root = shell.run("pwd"):gsub("\n$", "")
shell.ergodic = shell.quote(shell.root .. "/bin/ergodic")

return shell
