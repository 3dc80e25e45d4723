local shell = require "spec.support.shell"

describe("past a limit", function()
  it("the refusal comes at once and names the cause, under a 2 GB cap", function()
    -- A sanitizer reserves terabytes of addresses.
    local cap = os.getenv("ERGODIC_SANITIZER") and "" or "ulimit -v 2000000; "
    assert.same({ "done\n", 0 }, { shell.run(cap .. "timeout 120 " .. shell.ergodic .. " spec/support/past_limits.lua") })
  end)
end)
