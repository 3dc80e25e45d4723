---@meta
-- The names that load on first use, so that editors can complete and explain them. `make docs` writes this file.

---@class ergodic
local mc = {}

mc.sample = require("ergodic.sample").sample
mc.interrupted = require("ergodic.sample").interrupted
mc.real = require("ergodic.params").real
mc.positive = require("ergodic.params").positive
mc.interval = require("ergodic.params").interval
mc.discrete = require("ergodic.params").discrete
mc.ordered = require("ergodic.params").ordered
mc.simplex = require("ergodic.params").simplex
mc.metropolis = require("ergodic.kernels.metropolis").metropolis
mc.adaptive_metropolis = require("ergodic.kernels.adaptive_metropolis").adaptive_metropolis
mc.slice = require("ergodic.kernels.slice").slice
mc.nuts = require("ergodic.kernels.nuts").nuts
mc.gibbs = require("ergodic.kernels.gibbs").gibbs
mc.chain = require("ergodic.chain").chain
mc.restore = require("ergodic.chain").restore
mc.mode = require("ergodic.mode").mode
mc.summarize = require("ergodic.diagnostics").summarize
mc.autocorrelation = require("ergodic.diagnostics").autocorrelation
mc.plot = require("ergodic.plot").plot
mc.expect_mcmc = require("ergodic.expect.mcmc").expect_mcmc
mc.check_mcmc = require("ergodic.expect.mcmc").check_mcmc
mc.expect_mcmc_reversible = require("ergodic.expect.mcmc").expect_mcmc_reversible
mc.check_mcmc_reversible = require("ergodic.expect.mcmc").check_mcmc_reversible
mc.expect_bernoulli = require("ergodic.expect.bernoulli").expect_bernoulli
mc.check_bernoulli = require("ergodic.expect.bernoulli").check_bernoulli
mc.expect_calibrated = require("ergodic.expect.calibrated").expect_calibrated
mc.check_calibrated = require("ergodic.expect.calibrated").check_calibrated
mc.expect_mc_iid_ks = require("ergodic.expect.iid").expect_mc_iid_ks
mc.check_mc_iid_ks = require("ergodic.expect.iid").check_mc_iid_ks
mc.expect_mc_iid_chisq = require("ergodic.expect.iid").expect_mc_iid_chisq
mc.check_mc_iid_chisq = require("ergodic.expect.iid").check_mc_iid_chisq
mc.expect_mc_iid_mean = require("ergodic.expect.iid").expect_mc_iid_mean
mc.check_mc_iid_mean = require("ergodic.expect.iid").check_mc_iid_mean
mc.expect_mc_test = require("ergodic.expect.iid").expect_mc_test
mc.check_mc_test = require("ergodic.expect.iid").check_mc_test
mc.read_csv = require("ergodic.files.csv").read_csv
mc.read_json = require("ergodic.files.json").read_json
mc.load = require("ergodic.load").load
mc.rejection = require("ergodic.montecarlo").rejection
mc.inversion = require("ergodic.montecarlo").inversion
mc.integrate = require("ergodic.montecarlo").integrate
mc.importance = require("ergodic.montecarlo").importance
