data { int N; int K; matrix[N, K] X; array[N] int y; }
parameters { real alpha; vector[K] beta; }
model { alpha ~ normal(0, 3); beta ~ std_normal(); y ~ bernoulli_logit_glm(X, alpha, beta); }
