# Formatting, static analysis and type checks. Any warning is a failure.

C_FILES = $(shell find csrc spec examples bench -name '*.[ch]')

.PHONY: lint lint-format lint-tidy lint-lua lint-types format

lint: lint-format lint-lua lint-types lint-tidy
lint-format lint-lua lint-types lint-tidy: $(filter deps,$(MAKECMDGOALS))

lint-format:
	@clang-format-22 --dry-run --Werror $(C_FILES)

lint-tidy:
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(JOBS) -I FILE \
	  clang-tidy-22 --quiet FILE -- $(PROJECT_CFLAGS) $(AVX512) -Icsrc/include -fno-caret-diagnostics

lint-lua:
	@luacheck --quiet --no-color . bin/ergodic *.rockspec

lint-types:
	@lua-language-server --check=lua --configpath=$(CURDIR)/.luarc.json --checklevel=Warning \
	  --logpath=$(BUILD)/types

format:
	clang-format-22 -i $(C_FILES)
