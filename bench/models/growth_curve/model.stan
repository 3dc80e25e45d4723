data { int N; vector[N] t; vector[N] y; }
parameters { real<lower=0> limit; real<lower=0> delay; real<lower=0> rate; real<lower=0> sigma; }
model {
  limit ~ lognormal(4, 1); delay ~ lognormal(1, 1); rate ~ lognormal(-1, 1); sigma ~ exponential(0.2);
  y ~ normal(limit * exp(-delay * exp(-rate * t)), sigma);
}
