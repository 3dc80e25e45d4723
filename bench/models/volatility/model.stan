data { int T; vector[T] y; }
transformed data { vector[T] squares = square(y); }
parameters { real mu; real<lower=0, upper=1> phi; real<lower=0> sigma; vector[T] z; }
model {
  vector[T] h = sigma * z;
  for (t in 2:T) h[t] = fma(phi, h[t - 1], h[t]);
  h += mu;
  mu ~ normal(0, 2); phi ~ beta(20, 3); sigma ~ normal(0, 0.5); z ~ std_normal();
  target += -0.5 * (sum(h) + dot_product(squares, exp(-h)));
}
