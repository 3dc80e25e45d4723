---@meta
-- The distributions and helpers, which are C functions.

---@class ergodic
local mc = {}

---@alias ergodic.Numbers number|number[]

---Each function takes the family's parameters last. Any of them may be an array; arrays have equal lengths.
---@class ergodic.Family
---@field draw fun(...: ergodic.Numbers): any a number, or an array if given `n` after the parameters or an array
---@field logpdf fun(x: ergodic.Numbers, ...: ergodic.Numbers): number the log density or mass, summed over arrays
---@field pdf fun(x: ergodic.Numbers, ...: ergodic.Numbers): any the density or mass
---@field cdf fun(x: ergodic.Numbers, ...: ergodic.Numbers): any P(X <= x)
---@field sf fun(x: ergodic.Numbers, ...: ergodic.Numbers): any P(X > x)
---@field quantile fun(p: ergodic.Numbers, ...: ergodic.Numbers): any the least x with cdf(x) >= p
---@field isf fun(p: ergodic.Numbers, ...: ergodic.Numbers): any the least x with sf(x) <= p

---@class ergodic.ArrayFamily
---@field draw fun(...: any): table one value, or an array of them if given `n` after the parameters
---@field logpdf fun(x: table, ...: any): number the log density or mass, summed over an array of values
---@field pdf fun(x: table, ...: any): any the density or mass

---@type any
local family

---Seeds the interpreter's current stream, from which every `draw` takes its numbers. All 64 bits count.
---It leaves `math.random` alone.
---
---```lua
---mc.seed(1)
---```
---@param seed integer
function mc.seed(seed) end

---The normal distribution. `sd` is the standard deviation.
---
---`draw(mean, sd [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, mean, sd)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.normal.draw(0, 1), mc.normal.logpdf(0.5, 0, 1))
---```
---@type ergodic.Family
mc.normal = family

---The uniform distribution on the interval from `lo` to `hi`.
---
---`draw(lo, hi [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, lo, hi)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.uniform.draw(0, 4), mc.uniform.logpdf(0.5, 0, 4))
---```
---@type ergodic.Family
mc.uniform = family

---The exponential distribution, with mean 1 / rate.
---
---`draw(rate [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, rate)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.exponential.draw(2), mc.exponential.logpdf(0.5, 2))
---```
---@type ergodic.Family
mc.exponential = family

---The gamma distribution, with mean shape / rate.
---
---`draw(shape, rate [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, shape, rate)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.gamma.draw(2, 1), mc.gamma.logpdf(0.5, 2, 1))
---```
---@type ergodic.Family
mc.gamma = family

---The distribution of scale / G, where G is gamma(shape, 1).
---
---`draw(shape, scale [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, shape, scale)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.inverse_gamma.draw(3, 2), mc.inverse_gamma.logpdf(0.5, 3, 2))
---```
---@type ergodic.Family
mc.inverse_gamma = family

---The beta distribution, with mean a / (a + b).
---
---`draw(a, b [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, a, b)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.beta.draw(2, 5), mc.beta.logpdf(0.5, 2, 5))
---```
---@type ergodic.Family
mc.beta = family

---The chi-square distribution.
---
---`draw(df [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, df)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.chisq.draw(3), mc.chisq.logpdf(0.5, 3))
---```
---@type ergodic.Family
mc.chisq = family

---Student's t distribution, shifted and scaled.
---
---`draw(df, location, scale [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, df, location, scale)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.student_t.draw(4, 0, 1), mc.student_t.logpdf(0.5, 4, 0, 1))
---```
---@type ergodic.Family
mc.student_t = family

---The Cauchy distribution.
---
---`draw(location, scale [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, location, scale)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.cauchy.draw(0, 1), mc.cauchy.logpdf(0.5, 0, 1))
---```
---@type ergodic.Family
mc.cauchy = family

---The distribution whose log is normal(meanlog, sdlog).
---
---`draw(meanlog, sdlog [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, meanlog, sdlog)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.lognormal.draw(0, 1), mc.lognormal.logpdf(0.5, 0, 1))
---```
---@type ergodic.Family
mc.lognormal = family

---The Weibull distribution: P(X > x) = exp(-(x / scale)^shape).
---
---`draw(shape, scale [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, shape, scale)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.weibull.draw(2, 1), mc.weibull.logpdf(0.5, 2, 1))
---```
---@type ergodic.Family
mc.weibull = family

---The logistic distribution.
---
---`draw(location, scale [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, location, scale)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.logistic.draw(0, 1), mc.logistic.logpdf(0.5, 0, 1))
---```
---@type ergodic.Family
mc.logistic = family

---The double exponential distribution.
---
---`draw(location, scale [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, location, scale)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.laplace.draw(0, 1), mc.laplace.logpdf(0.5, 0, 1))
---```
---@type ergodic.Family
mc.laplace = family

---normal(mean, sd), given that it lies from `lo` to `hi`. Either end may be infinite.
---
---`draw(mean, sd, lo, hi [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, mean, sd, lo, hi)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.truncated_normal.draw(0, 1, 0, math.huge), mc.truncated_normal.logpdf(0.5, 0, 1, 0, math.huge))
---```
---@type ergodic.Family
mc.truncated_normal = family

---1 with probability `p`, else 0.
---
---`draw(p [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, p)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.bernoulli.draw(0.3), mc.bernoulli.logpdf(1, 0.3))
---```
---@type ergodic.Family
mc.bernoulli = family

---bernoulli(inv_logit(logit)), accurate at any logit.
---
---`draw(logit [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, logit)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.bernoulli_logit.draw(-2), mc.bernoulli_logit.logpdf(1, -2))
---```
---@type ergodic.Family
mc.bernoulli_logit = family

---The number of successes in `size` trials.
---
---`draw(size, p [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, size, p)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.binomial.draw(10, 0.3), mc.binomial.logpdf(2, 10, 0.3))
---```
---@type ergodic.Family
mc.binomial = family

---binomial(size, inv_logit(logit)), accurate at any logit.
---
---`draw(size, logit [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, size, logit)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.binomial_logit.draw(10, -2), mc.binomial_logit.logpdf(2, 10, -2))
---```
---@type ergodic.Family
mc.binomial_logit = family

---The Poisson distribution. The mean may be 0.
---
---`draw(mean [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, mean)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.poisson.draw(3.5), mc.poisson.logpdf(2, 3.5))
---```
---@type ergodic.Family
mc.poisson = family

---poisson(exp(log_mean)), accurate where the mean underflows.
---
---`draw(log_mean [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, log_mean)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.poisson_log.draw(1.2), mc.poisson_log.logpdf(2, 1.2))
---```
---@type ergodic.Family
mc.poisson_log = family

---The number of failures before `size` successes. `size` need not be whole.
---
---`draw(size, p [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, size, p)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.negative_binomial.draw(3, 0.4), mc.negative_binomial.logpdf(2, 3, 0.4))
---```
---@type ergodic.Family
mc.negative_binomial = family

---The number of failures before the first success, from 0.
---
---`draw(p [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, p)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.geometric.draw(0.2), mc.geometric.logpdf(2, 0.2))
---```
---@type ergodic.Family
mc.geometric = family

---Each whole number from `lo` to `hi`, equally likely.
---
---`draw(lo, hi [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, lo, hi)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.integer.draw(1, 6), mc.integer.logpdf(2, 1, 6))
---```
---@type ergodic.Family
mc.integer = family

---The numbers 1 to #weights, in proportion to the weights.
---
---`draw(weights [, n])`; `logpdf`, `pdf`, `cdf` and `sf` take `(x, weights)`;
---`quantile` and `isf` take a probability for `x`.
---
---```lua
---print(mc.categorical.draw({ 1, 2, 7 }), mc.categorical.logpdf(2, { 1, 2, 7 }))
---```
---@type ergodic.Family
mc.categorical = family

---The Dirichlet distribution: arrays that sum to 1.
---
---`draw(alpha [, n])`; `logpdf` and `pdf` take `(x, alpha)`.
---
---```lua
---print(mc.dirichlet.logpdf(mc.dirichlet.draw { 1, 2, 3 }, { 1, 2, 3 }))
---```
---@type ergodic.ArrayFamily
mc.dirichlet = family

---The counts of each category in `size` trials. `p` is divided by its sum.
---
---`draw(size, p [, n])`; `logpdf` and `pdf` take `(x, size, p)`.
---
---```lua
---print(table.unpack(mc.multinomial.draw(10, { 0.2, 0.3, 0.5 })))
---```
---@type ergodic.ArrayFamily
mc.multinomial = family

---The Wishart distribution, with mean df * scale. Matrices are arrays of rows, and df > #scale - 1.
---
---`draw(df, scale [, n])`; `logpdf` and `pdf` take `(x, df, scale)`.
---
---```lua
---local precision = mc.wishart.draw(4, { { 1, 0 }, { 0, 1 } })
---```
---@type ergodic.ArrayFamily
mc.wishart = family

---The inverse Wishart distribution, with mean scale / (df - #scale - 1). Matrices are arrays of rows.
---
---`draw(df, scale [, n])`; `logpdf` and `pdf` take `(x, df, scale)`.
---
---```lua
---local cov = mc.inverse_wishart.draw(4, { { 1, 0 }, { 0, 1 } })
---```
---@type ergodic.ArrayFamily
mc.inverse_wishart = family

---@class ergodic.MvNormal
local MvNormal = {}

---A multivariate normal. It factors `cov`, an array of rows, once.
---
---```lua
---local normal = mc.mvnormal({ 0, 0 }, { { 4, 2 }, { 2, 3 } })
---print(normal:logpdf(normal:draw()))
---```
---@param mean number[]
---@param cov number[][]
---@return ergodic.MvNormal
function mc.mvnormal(mean, cov) end

---A multivariate normal from the inverse of its covariance.
---
---```lua
---local x = mc.mvnormal_precision({ 0, 0 }, { { 2, -1 }, { -1, 2 } }):draw()
---```
---@param mean number[]
---@param precision number[][]
---@return ergodic.MvNormal
function mc.mvnormal_precision(mean, precision) end

---A multivariate normal with log density shift'x - x' precision x / 2 + a constant, as conjugate updates
---produce it. Its mean solves precision * mean = shift.
---
---```lua
---local beta = mc.mvnormal_canonical({ 1, 4 }, { { 2, -1 }, { -1, 2 } }):draw()
---```
---@param shift number[]
---@param precision number[][]
---@return ergodic.MvNormal
function mc.mvnormal_canonical(shift, precision) end

---One draw, which is an array, or an array of `n` of them.
---@param n? integer
---@return table
function MvNormal:draw(n) end

---The log density at `x`, or its sum over an array of rows.
---@param x number[]|number[][]
---@return number
function MvNormal:logpdf(x) end

---The mean, as a new array.
---@return number[]
function MvNormal:mean() end

---The log of the absolute value of the gamma function. On an array it works item by item.
---
---```lua
---print(mc.lgamma(5))
---```
---@param x ergodic.Numbers
---@return any
function mc.lgamma(x) end

---log(1 + x), accurate near 0. On an array it works item by item.
---
---```lua
---print(mc.log1p(1e-20))
---```
---@param x ergodic.Numbers
---@return any
function mc.log1p(x) end

---exp(x) - 1, accurate near 0. On an array it works item by item.
---
---```lua
---print(mc.expm1(1e-20))
---```
---@param x ergodic.Numbers
---@return any
function mc.expm1(x) end

---log(x / (1 - x)). On an array it works item by item.
---
---```lua
---print(mc.logit(0.25))
---```
---@param x ergodic.Numbers
---@return any
function mc.logit(x) end

---1 / (1 + exp(-x)). On an array it works item by item.
---
---```lua
---print(mc.inv_logit(-2))
---```
---@param x ergodic.Numbers
---@return any
function mc.inv_logit(x) end

---The log of the sum of the items' exponentials, without overflow.
---
---```lua
---print(mc.logsumexp { 1000, 1000 })
---```
---@param array number[]
---@return number
function mc.logsumexp(array) end

---The sum of an array.
---
---```lua
---print(mc.sum { 1, 2, 3 })
---```
---@param array number[]
---@return number
function mc.sum(array) end

---The dot product of two arrays of equal length.
---
---```lua
---print(mc.dot({ 1, 2 }, { 3, 4 }))
---```
---@param a number[]
---@param b number[]
---@return number
function mc.dot(a, b) end

---The product of a matrix, as an array of rows, and a vector.
---
---```lua
---print(table.unpack(mc.matvec({ { 1, 2 }, { 3, 4 } }, { 1, 1 })))
---```
---@param rows number[][]
---@param x number[]
---@return number[]
function mc.matvec(rows, x) end

---`x` if a < b, else `y`. Unlike Lua's `if`, it stays fast in a recorded density.
---
---```lua
---local function huber(r) return mc.if_less(math.abs(r), 1, r * r / 2, math.abs(r) - 0.5) end
---```
---@param a number
---@param b number
---@param x number
---@param y number
---@return number
function mc.if_less(a, b, x, y) end

return mc
