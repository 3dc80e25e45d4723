# The suite under gcc's sanitizers. Each has a build folder of its own.

ASAN_FLAGS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
TSAN_FLAGS = -fsanitize=thread
THREADED_SPECS = $(shell grep -rl '#threads' spec --include='*_spec.lua')

# $(call sanitized,NAME,FLAGS,SPEC FILES,BUSTED OPTIONS)
sanitized = $(MAKE) -j2 CC=gcc BUILD=$(BUILD)/$(1) CFLAGS='-O1 -g1 -fno-omit-frame-pointer $(2)' \
  SANITIZER=$(1) SPECS='$(3)' BUSTED_OPTIONS='$(4)' sanitized-test

.PHONY: test-asan test-tsan sanitized-test
test-asan:
	+@$(call sanitized,asan,$(ASAN_FLAGS),$(SPECS),--exclude-tags=slow --exclude-tags=browser \
	  --exclude-tags=packaging)

test-tsan:
	+@$(call sanitized,tsan,$(TSAN_FLAGS),$(THREADED_SPECS),--tags=threads)

# Keeps modules loaded until exit, so that a report of a leak can name them.
$(BUILD)/no_dlclose.so:
	@mkdir -p $(@D)
	echo 'int dlclose(void *module) { return !module; }' | $(CC) -shared -fPIC -x c -o $@ -

# An interpreter that starts with the sanitizer's runtime. Unlike LD_PRELOAD, the loader's option
# does not reach the other programs that specs start.
$(BUILD)/bin/lua5.4: $(CORE) $(BUILD)/no_dlclose.so
	@mkdir -p $(@D)
	printf '#!/bin/sh\nexec %s --preload %s:%s %s "$$@"\n' "$$(command -v ld.so)" \
	  "$$(ldd $(CORE) | awk '/lib$(SANITIZER)/ { print $$1 }')" \
	  $(abspath $(BUILD))/no_dlclose.so "$$(command -v $(LUA))" > $@
	chmod +x $@

sanitized-test: export ERGODIC_SANITIZER = $(SANITIZER)
sanitized-test: export ASAN_OPTIONS = detect_leaks=1:allocator_may_return_null=1:malloc_context_size=2
sanitized-test: export LSAN_OPTIONS = suppressions=$(CURDIR)/mk/leaks.txt:print_suppressions=0
sanitized-test: export UBSAN_OPTIONS = print_stacktrace=1
sanitized-test: export TSAN_OPTIONS = halt_on_error=1
sanitized-test: $(BUILD)/bin/lua5.4
	@PATH="$(abspath $(BUILD))/bin:$$PATH" $(RUN_SPECS) $(BUSTED_OPTIONS)
