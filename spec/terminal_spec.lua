-- The prompt in a real terminal, under a tmux server of the spec's own.

local shell = require "spec.support.shell"

describe("the prompt in a terminal", function()
  local folder

  local function tmux(words)
    return (shell.run(("tmux -u -f /dev/null -S %s/socket %s"):format(folder, words)))
  end

  local function expect(pattern)
    local screen
    for _ = 1, 600 do
      screen = tmux("capture-pane -p")
      if screen:find(pattern) then
        return
      end
      shell.run("sleep 0.05")
    end
    assert.matches(pattern, screen)
  end

  local function press(keys)
    tmux("send-keys " .. keys)
  end

  local function write(text)
    press("-l " .. shell.quote(text))
  end

  local function enter(text)
    write(text)
    press("Enter")
  end

  local function start()
    enter(("clear; ERGODIC_HISTORY=%s/history %s; echo exit $?"):format(folder, shell.ergodic))
    expect("Ctrl%-D leaves.\n>%s*$")
  end

  before_each(function()
    folder = shell.new_folder()
    tmux(("new-session -d -x 100 -y 50 -c %s sh"):format(shell.root))
    start()
  end)

  after_each(function()
    tmux("kill-server")
    shell.remove_folder(folder)
  end)

  it("edits, completes, continues and remembers lines", function()
    write("math.floo(1.5) +")
    press("-N 7 Left")
    press("Tab Enter")
    expect("\n>>%s*$")
    write("00")
    press("C-a 2 Enter")
    expect("\n201\n>%s*$")
    enter("6 * 7")
    expect("\n42\n>%s*$")
    press("C-d")
    expect("exit 0")
    start()
    press("Up Enter")
    expect("\n42\n>%s*$")
  end)

  it("survives every Ctrl-C", function()
    for round = 1, 3 do
      enter(("print('round' .. %d) while true do end"):format(round))
      expect("round" .. round)
      press("C-c")
      expect("Interrupted.\n>%s*$")
    end
    enter("f(")
    expect("\n>>%s*$")
    write("mc.normal.")
    press("Tab Tab")
    expect("mc.normal.logpdf")
    press("C-c")
    expect("\n>%s*$")
    press("C-c")
    expect("\n> *\n>%s*$")
    enter("1 + 1")
    expect("\n2\n>%s*$")
  end)

  it("holds no more files open after cancelled lines", function()
    -- The count is the exit code: with io.popen, it would race with the closing of the pipe's far end.
    enter([[function files() return select(3, os.execute("exit $(ls /proc/$PPID/fd | wc -l)")) end]])
    enter("before = files() print('coun' .. 'ted')")
    expect("counted\n>%s*$")
    for round = 1, 3 do
      write("line" .. round)
      expect("line" .. round)
      press("C-c")
      expect("\n>%s*$")
    end
    enter("before >= 3 and files() - before")
    expect("before\n0\n>%s*$")
  end)

  it("keeps the draws of a stopped run", function()
    enter("n = 0 function step(x) n = n + 1 if n == 5000 then print('under' .. 'way') end return math.random() end")
    enter("mc.sample({ stepMCMC = step }, { init = 0, warmup = 0, draws = 1e6, thin = 1000, chains = 1 })")
    expect("underway")
    press("C-c C-c C-c")
    expect("mc.interrupted%(%) returns the fit of the %d+ draws so far")
    enter("#mc.interrupted():draws('theta') >= 4")
    expect("\ntrue\n>%s*$")

    enter("print('no' .. 'run') while true do end")
    expect("norun")
    press("C-c")
    expect("norun.*Interrupted.\n>%s*$")
  end)
end)
