std = "lua54"
max_line_length = 120
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["examples/**/*_spec.lua"] = { std = "+busted" }
-- Annotations for the C functions: they have parameters and no bodies.
files["lua/ergodic/meta"] = { unused = false, unused_args = false }
