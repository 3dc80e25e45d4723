data { int N; array[N] real x; vector[N] y; }
transformed data { vector[N] zeros = zeros_vector(N); }
parameters { real<lower=0> height; real<lower=0> length; real<lower=0> noise; }
model {
  height ~ lognormal(0, 0.5); length ~ inv_gamma(5, 5); noise ~ exponential(1);
  y ~ multi_normal_cholesky(zeros, cholesky_decompose(add_diag(gp_exp_quad_cov(x, height, length), square(noise))));
}
