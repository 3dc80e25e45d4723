---@meta
-- The objects of the C core that the sampler tests use. Each method that takes a block and its plan
-- returns one number per feature.

---@class ergodic.core.Features
---@field derived fun(self): integer[][], integer
---@field values fun(self, block: string, plan: ergodic.ReplicatePlan): number[]
---@field ks_p_values fun(self, block: string, plan: ergodic.ReplicatePlan): number[]
---@field rank_p_values fun(self, block: string, plan: ergodic.ReplicatePlan): number[]
---@field autocorrelations fun(self, block: string, plan: ergodic.ReplicatePlan): number[]

---@class ergodic.core.Book
---@field add fun(self, block: string, plan: ergodic.ReplicatePlan, trust?: number)
---@field wealth fun(self): number, number
---@field doubt fun(self, effect: number): number, number
---@field standing fun(self, feature: integer): ergodic.Standing
---@field histogram fun(self, feature: integer): ergodic.Histogram
---@field strongest_flow fun(self): ergodic.Flow?

---@class ergodic.Standing
---@field z table<string, number> each score's mean outcome, in standard errors
---@field travel number the root mean square distance from start to end, in normal deviates
---@field noise number the standard deviation of one replicate's estimate of a shift
---@field changes integer replicates in which the value changed
---@field constant boolean under the prior

---@class ergodic.Flow
---@field mover integer
---@field partner integer
---@field kind "level"|"spread"|"size"
---@field z number
