data { int T; row_vector[T] y; }
parameters { ordered[2] mu; real<lower=0> sigma; vector<lower=0, upper=1>[2] stay; }
model {
  matrix[2, T] log_density = -0.5 * append_row(square((y - mu[1]) / sigma), square((y - mu[2]) / sigma));
  mu ~ normal(0, 5); sigma ~ exponential(1); stay ~ beta(4, 1);
  target += hmm_marginal(log_density, [[stay[1], 1 - stay[1]], [1 - stay[2], stay[2]]], [0.5, 0.5]') - T * log(sigma);
}
