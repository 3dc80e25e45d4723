local shell = require "spec.support.shell"

describe("past a limit", function()
  it("the refusal comes at once and names the cause, under a 2 GB cap", function()
    -- A sanitizer reserves terabytes of addresses.
    local cap = os.getenv("ERGODIC_SANITIZER") and "" or "ulimit -v 2000000; "
    local command = ("%stimeout 120 %s spec/support/past_limits.lua"):format(cap, shell.ergodic)
    assert.same({ "done\n", 0 }, { shell.run(command) })
  end)
end)
