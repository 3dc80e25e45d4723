data { int T; vector[T] y; }
transformed data { vector[T - 1] now = y[2:T], before = y[1:(T - 1)]; }
parameters { real mu; real<lower=-1, upper=1> phi; real<lower=-1, upper=1> theta; real<lower=0> sigma; }
model {
  vector[T - 1] miss = now - mu - phi * before;
  real back = -theta;
  for (t in 2:(T - 1)) miss[t] = fma(back, miss[t - 1], miss[t]);
  mu ~ normal(0, 10); sigma ~ cauchy(0, 2.5);
  miss ~ normal(0, sigma);
}
