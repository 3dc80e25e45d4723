data { int N; int J; int K; array[N] int group; matrix[N, K] X; array[N] int y; }
parameters { real mu; real<lower=0> tau; vector[J] z; vector[K] beta; }
model {
  vector[J] intercept = mu + tau * z;
  mu ~ normal(0, 2.5); tau ~ std_normal(); z ~ std_normal(); beta ~ normal(0, 2.5);
  y ~ bernoulli_logit_glm(X, intercept[group], beta);
}
