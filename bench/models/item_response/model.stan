data { int S; int Q; array[S, Q] int right; }
transformed data { array[S * Q] int y = to_array_1d(right); }
parameters { row_vector[S] ability; vector[Q] difficulty; vector<lower=0>[Q] sharpness; }
model {
  ability ~ std_normal(); difficulty ~ normal(0, 1.5); sharpness ~ lognormal(0, 0.3);
  y ~ bernoulli_logit(to_vector(sharpness * ability - rep_matrix(sharpness .* difficulty, S)));
}
