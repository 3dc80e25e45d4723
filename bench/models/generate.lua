-- Simulates a new data.json for each model that is named, which then needs a new reference.csv too.
-- From the project's root:  bin/ergodic bench/models/generate.lua NAME...
local mc = require "ergodic"
local json = require "dkjson"

local normal = mc.normal.draw

local function rounded(x)
  return tonumber(("%.4g"):format(x))
end

local function array(count, item)
  local values = {}
  for i = 1, count do
    values[i] = item(i)
  end
  return values
end

-- Rows whose columns share a factor, and so are correlated.
local function predictors(rows, columns, mean)
  return array(rows, function()
    local shared = normal(mean, 0.7)
    return array(columns, function() return rounded(normal(shared, 0.7)) end)
  end)
end

-- Every group has a member, and a few have most of them.
local function groups(rows, count)
  local weights = mc.gamma.draw(1, 1, count)
  return array(rows, function(i) return i <= count and i or mc.categorical.draw(weights) end)
end

local simulate = {}

function simulate.hier_logistic()
  local N, J, beta = 600, 30, { 0.8, -0.5, 0.2 }
  local X, group, intercept = predictors(N, #beta, 0), groups(N, J), normal(-0.4, 0.8, J)
  local y = array(N, function(i) return mc.bernoulli_logit.draw(intercept[group[i]] + mc.dot(X[i], beta)) end)
  return { N = N, J = J, K = #beta, X = X, group = group, y = y }
end

function simulate.varying_intercept()
  local N, J = 900, 85
  local x, group, intercept = mc.bernoulli.draw(0.2, N), groups(N, J), normal(1.5, 0.4, J)
  local y = array(N, function(i) return rounded(normal(intercept[group[i]] - 0.7 * x[i], 0.75)) end)
  return { N = N, J = J, x = x, group = group, y = y }
end

function simulate.growth_curve()
  local t = array(80, function(i) return i / 4 end)
  local y = array(#t, function(i) return rounded(normal(90 * math.exp(-4 * math.exp(-0.18 * t[i])), 4)) end)
  return { N = #t, t = t, y = y }
end

function simulate.epidemic()
  local population, background = 20000, 2
  local susceptible, infected = population, 10
  local count = array(90, function()
    local cases = susceptible * (1 - math.exp(-0.38 * infected / population))
    susceptible, infected = susceptible - cases, infected + cases - 0.2 * infected
    return mc.poisson.draw(0.3 * cases + background)
  end)
  return { T = #count, population = population, background = background, count = count }
end

function simulate.change_point()
  local x = array(300, function() return rounded(mc.uniform.draw(0, 10)) end)
  local y = array(#x, function(i)
    return rounded(mc.student_t.draw(4, 1 + 0.5 * x[i] - 1.4 * math.max(0, x[i] - 6), 0.6))
  end)
  return { N = #x, x = x, y = y }
end

function simulate.negative_binomial()
  local N, beta, phi = 400, { 0.4, -0.3, 0.2, 0, 0.1, -0.15 }, 3
  local X = predictors(N, #beta, 1)
  local y = array(N, function(i)
    return mc.negative_binomial.draw(phi, phi / (phi + math.exp(1.5 + mc.dot(X[i], beta))))
  end)
  return { N = N, K = #beta, X = X, y = y }
end

function simulate.robust()
  local N, beta = 250, { 2, -1, 0.5, 0 }
  local X = predictors(N, #beta, 2)
  local y = array(N, function(i) return rounded(mc.student_t.draw(4, 3 + mc.dot(X[i], beta), 1.5)) end)
  return { N = N, K = #beta, X = X, y = y }
end

function simulate.volatility()
  local h = 0
  local y = array(200, function()
    h = normal(0.9 * h, 0.35)
    return rounded(normal(0, math.exp((h - 1) / 2)))
  end)
  return { T = #y, y = y }
end

function simulate.arma()
  local last, miss = 0, 0
  local y = array(300, function()
    local shock = normal(0, 0.5)
    last, miss = 0.3 + 0.7 * last + 0.4 * miss + shock, shock
    return rounded(last)
  end)
  return { T = #y, y = y }
end

function simulate.hidden_markov()
  local high = false
  local y = array(200, function()
    high = high ~= (mc.bernoulli.draw(high and 0.2 or 0.1) == 1)
    return rounded(normal(high and 2 or -1, 0.9))
  end)
  return { T = #y, y = y }
end

function simulate.item_response()
  local S, Q = 80, 12
  local ability, difficulty, sharpness = normal(0, 1, S), normal(0, 1, Q), mc.lognormal.draw(0, 0.3, Q)
  local right = array(S, function(s)
    return array(Q, function(q) return mc.bernoulli_logit.draw(sharpness[q] * (ability[s] - difficulty[q])) end)
  end)
  return { S = S, Q = Q, right = right }
end

function simulate.wide_logistic()
  local N, beta = 800, normal(0, 0.3, 24)
  local X = predictors(N, #beta, 0)
  local y = array(N, function(i) return mc.bernoulli_logit.draw(0.5 + mc.dot(X[i], beta)) end)
  return { N = N, K = #beta, X = X, y = y }
end

function simulate.gaussian_process()
  local x = array(40, function() return rounded(mc.uniform.draw(0, 10)) end)
  return { N = #x, x = x, y = array(#x, function(i) return rounded(normal(math.sin(x[i]), 0.3)) end) }
end

assert(arg[1], "name the models whose data are to be replaced")
for _, name in ipairs(arg) do
  mc.seed(1)
  local data, keys = assert(simulate[name], name .. " is no model")(), {}
  for key in pairs(data) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  local file <close> = assert(io.open(("bench/models/%s/data.json"):format(name), "w"))
  assert(file:write(json.encode(data, { keyorder = keys }), "\n"))
end
