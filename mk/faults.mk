# A host whose allocations fail on request, and the fuzzers.

ALLOCATOR_HOST := $(BUILD)/hosts/failing_allocator

.PHONY: test-allocations fuzz

host-files: $(ALLOCATOR_HOST)

$(ALLOCATOR_HOST): spec/hosts/failing_allocator.c
	@mkdir -p $(@D)
	@echo "link $@"
	@$(HOST_CC) -o $@ $< $(LUA_LIBS)

# The specs fail a sample of each job's allocations. This fails up to FAILURES of them.
FAILURES ?= 1000000
test-allocations: all $(ALLOCATOR_HOST)
	@mkdir -p $(BUILD)/allocations
	LUA_PATH='lua/?.lua;lua/?/init.lua;;' LUA_CPATH='$(BUILD)/?.so;;' \
	  $(ALLOCATOR_HOST) spec/hosts/failing_allocator.lua $(BUILD)/allocations $(FAILURES) '$(ONLY)'

# Each script in spec/fuzz runs under libFuzzer for FUZZ_SECONDS. Findings land beside its corpus.
FUZZ_SECONDS ?= 60
FUZZED ?= $(basename $(notdir $(wildcard spec/fuzz/*.lua)))
FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

fuzz:
	$(MAKE) $(IN_PARALLEL) CC=clang-22 BUILD=$(BUILD)/fuzz CFLAGS='$(FUZZ_FLAGS)' $(FUZZED:%=fuzz-%)

$(BUILD)/fuzzer: spec/fuzz/fuzzer.c $(OBJECTS)
	@echo "link $@"
	@$(HOST_CC) -Icsrc -fsanitize=fuzzer -o $@ $^ $(GSL_LIBS) $(LUA_LIBS) $(VECTOR_LIBS) -lm

fuzz-%: $(BUILD)/fuzzer
	@mkdir -p $(BUILD)/corpus/$*
	ASAN_OPTIONS=malloc_context_size=2:quarantine_size_mb=16 \
	  LUA_PATH='lua/?.lua;lua/?/init.lua;;' FUZZ_TARGET=$* FUZZ_CORPUS=$(BUILD)/corpus/$* \
	  $< $(BUILD)/corpus/$* -artifact_prefix=$(BUILD)/corpus/$*- -max_total_time=$(FUZZ_SECONDS) \
	  -detect_leaks=0 -timeout=20 -max_len=8192 -verbosity=0 -print_final_stats=1
