data { int N; int J; array[N] int group; vector[N] x; vector[N] y; }
transformed data { matrix[N, 1] X = to_matrix(x); }
parameters { vector[J] a; real b; real mu; real<lower=0> tau; real<lower=0> sigma; }
model {
  b ~ normal(0, 10); mu ~ normal(0, 10); tau ~ std_normal(); sigma ~ std_normal();
  a ~ normal(mu, tau);
  y ~ normal_id_glm(X, a[group], [b]', sigma);
}
