data { int T; real population; real background; array[T] int count; }
parameters {
  real<lower=0> contact; real<lower=0, upper=1> recovery; real<lower=0> first; real<lower=0, upper=1> seen;
}
model {
  vector[T] cases;
  real susceptible = population, infected = first, escape = -contact / population, stay = 1 - recovery;
  for (t in 1:T) {
    real left = susceptible * exp(escape * infected);
    cases[t] = susceptible - left;
    susceptible = left;
    infected = fma(stay, infected, cases[t]);
  }
  contact ~ lognormal(-1, 0.5); recovery ~ beta(4, 16); first ~ lognormal(2, 1); seen ~ beta(2, 2);
  count ~ poisson(seen * cases + background);
}
