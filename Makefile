# Builds the C core into $(BUILD)/ergodic/core.so. The Lua sources run in place, from lua/.
# The other jobs are in mk/; README.md lists the targets.

BUILD ?= build
LUA ?= lua5.4
CFLAGS ?= -O2 -g
LUA_CFLAGS ?= $(shell pkg-config --cflags lua5.4)
# GSL is linked statically and hidden, so that its process-wide error handler stays the host's.
GSL_LIBS ?= -l:libgsl.a -l:libgslcblas.a
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wmissing-prototypes -Wvla
# Nothing reads the errors or flags that arithmetic sets, and keeping them stops vectorising.
MATH = -fno-math-errno -fno-trapping-math
PROJECT_CFLAGS = -std=c23 -D_DEFAULT_SOURCE -fPIC -fvisibility=hidden $(MATH) -fno-plt \
  -pthread -Icsrc $(LUA_CFLAGS) $(GSL_CFLAGS) $(WARNINGS) $(if $(DISPATCH),,-DERG_PORTABLE)

# On x86-64 with glibc, the widest vectors are chosen at run time. PORTABLE=1 leaves that out.
DISPATCH = $(if $(filter 1,$(PORTABLE)),,$(filter x86_64%-gnu x86_64%-linux,$(shell $(CC) -dumpmachine)))
AVX2 = $(if $(DISPATCH),-mavx2 -mfma -ffp-contract=fast)
AVX512 = $(if $(DISPATCH),$(AVX2) -mavx512f -mavx512dq -mavx512vl)
VECTOR_LIBS = $(if $(DISPATCH),-lmvec)
$(BUILD)/csrc/graph/run/avx2.o: TARGET_CFLAGS = $(AVX2)
$(BUILD)/csrc/graph/run/avx512.o: TARGET_CFLAGS = $(AVX512)

SOURCES := $(sort $(wildcard csrc/*/*.c csrc/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CORE := $(BUILD)/ergodic/core.so

export ERGODIC_BUILD = $(BUILD)
RUN_LUA = LUA_PATH='lua/?.lua;lua/?/init.lua;;' LUA_CPATH='$(BUILD)/?.so;;' $(LUA)
IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: all core compiler demo test test-slow bench docs clean

# Uses every core unless told otherwise, and waits for `deps` if that was asked for too.
all: $(filter deps,$(MAKECMDGOALS))
	@$(MAKE) $(IN_PARALLEL) core

core: $(CORE)
	@:

$(CORE): $(OBJECTS)
	@mkdir -p $(@D)
	@echo "link $@"
	@$(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(GSL_LIBS) $(VECTOR_LIBS) -lm \
	  -Wl,--exclude-libs,ALL

compiler:
	@sh mk/check-compiler.sh $(CC)

$(BUILD)/%.o: %.c | compiler
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(CC) $(PROJECT_CFLAGS) $(TARGET_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

demo: all
	@$(RUN_LUA) examples/demo.lua

# In reverse, the longest files start early and leave no core idle at the end.
SPECS ?= $(shell find spec -name '*_spec.lua' | sort -r)
RUN_SPECS = sh mk/run-specs.sh $(JOBS) '$(SPECS)'

test: all
	@$(RUN_SPECS) --exclude-tags=slow,browser,packaging

# The long statistical specs, and those that need a browser or LuaRocks.
test-slow: all
	@$(RUN_SPECS) --tags=slow,browser,packaging

SUITES ?= $(basename $(notdir $(wildcard bench/suites/*.lua)))

bench: all
	@$(RUN_LUA) bench/run.lua $(SUITES)

docs: all
	$(RUN_LUA) -e 'io.write(require("ergodic.help.reference").markdown())' > docs/reference.md
	$(RUN_LUA) -e 'io.write(require("ergodic.help.reference").annotations())' > lua/ergodic/meta/ergodic.lua
	$(RUN_LUA) docs/outputs.lua

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(OBJECTS:.o=.d)
