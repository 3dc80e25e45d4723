-- The public names, by chapter of the manual and by the module that provides them. From this table come `mc`,
-- busted's assertions, `help`, the reference, and the annotations for editors.

local public = {}

---A module with no names is listed for its methods, or for the annotations of functions written in C.
---@type { title: string, [integer]: { module: string, [integer]: string } }[]
public.chapters = {
  {
    title = "Sampling",
    { module = "sample", "sample", "interrupted" },
    { module = "params", "real", "positive", "interval", "discrete", "ordered", "simplex" },
    { module = "kernels.metropolis", "metropolis" },
    { module = "kernels.adaptive_metropolis", "adaptive_metropolis" },
    { module = "kernels.slice", "slice" },
    { module = "kernels.nuts", "nuts" },
    { module = "kernels.gibbs", "gibbs" },
    { module = "chain", "chain", "restore" },
    { module = "mode", "mode" },
  },
  {
    title = "Fits",
    { module = "fit.draws" },
    { module = "fit" },
    { module = "fit.analysis" },
    { module = "fit.reweight" },
    { module = "diagnostics", "summarize", "autocorrelation" },
    { module = "plot", "plot" },
  },
  {
    title = "Tests",
    { module = "expect.mcmc", "expect_mcmc", "check_mcmc", "expect_mcmc_reversible", "check_mcmc_reversible" },
    { module = "expect.bernoulli", "expect_bernoulli", "check_bernoulli" },
    { module = "expect.calibrated", "expect_calibrated", "check_calibrated" },
    {
      module = "expect.iid",
      "expect_mc_iid_ks", "check_mc_iid_ks",
      "expect_mc_iid_chisq", "check_mc_iid_chisq",
      "expect_mc_iid_mean", "check_mc_iid_mean",
      "expect_mc_test", "check_mc_test",
    },
  },
  {
    title = "Files",
    { module = "files.csv", "read_csv" },
    { module = "files.json", "read_json" },
    { module = "load", "load" },
  },
  { title = "Plain Monte Carlo", { module = "montecarlo", "rejection", "inversion", "integrate", "importance" } },
  { title = "Random numbers and mathematics", { module = "meta.distributions" } },
}

---@type string[]
public.names = {}

---@type table<string, string>
public.module_of = {}

for _, chapter in ipairs(public.chapters) do
  for _, row in ipairs(chapter) do
    for _, name in ipairs(row) do
      table.insert(public.names, name)
      public.module_of[name] = "ergodic." .. row.module
    end
  end
end

return public
