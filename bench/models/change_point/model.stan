data { int N; vector[N] x; vector[N] y; }
parameters { real a; real b; real bend; real<lower=0, upper=10> at; real<lower=0> sigma; }
model {
  vector[N] r = (y - a - b * x - bend * fmax(x - at, 0)) / sigma;
  a ~ normal(0, 5); b ~ normal(0, 5); bend ~ normal(0, 5); at ~ normal(5, 2); sigma ~ exponential(1);
  target += 0.5 * (dot_self(fmax(abs(r) - 1.5, 0)) - dot_self(r)) - N * log(sigma);
}
