# `make deps GOAL` installs the Debian packages that the goal needs; alone, those for the tests.

PACKAGES = gcc binutils libc6-dev pkg-config lua5.4 liblua5.4-dev libgsl-dev lua-lpeg lua-cjson lua-readline
PACKAGES_test = lua-busted gnuplot-nox tmux locales parallel
PACKAGES_test-slow = $(PACKAGES_test) chromium g++ luarocks lua5.1 git zip unzip
PACKAGES_test-asan = $(PACKAGES_test)
PACKAGES_test-tsan = $(PACKAGES_test)
PACKAGES_lint = clang-22 clang-format-22 clang-tidy-22 lua-check
PACKAGES_fuzz = clang-22 libclang-rt-22-dev llvm-22
PACKAGES_bench = lua-busted gnuplot-nox r-base-core r-cran-mcmc r-cran-posterior

.PHONY: deps
deps:
	@sh mk/install-packages.sh $(sort $(PACKAGES) \
	  $(foreach goal,$(or $(FOR),$(filter-out deps,$(MAKECMDGOALS)),test),$(PACKAGES_$(goal))))
