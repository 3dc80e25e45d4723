# Builds the C core into $(BUILD)/ergodic/core.so. The Lua sources run in place, from lua/.

BUILD ?= build
LUA ?= lua5.4
CFLAGS ?= -O2 -g
LUA_CFLAGS ?= $(shell pkg-config --cflags lua5.4)
# GSL is linked statically and hidden, so that its process-wide error handler stays the host's.
GSL_LIBS ?= -l:libgsl.a -l:libgslcblas.a

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
PROJECT_CFLAGS = -std=c11 -D_DEFAULT_SOURCE -fPIC -fvisibility=hidden -fno-math-errno -fno-plt \
  -pthread -Icsrc $(LUA_CFLAGS) $(WARNINGS)

# On x86-64, the processor's widest vectors are chosen at run time. PORTABLE=1 leaves that out.
ifeq ($(PORTABLE),1)
  PROJECT_CFLAGS += -DERG_PORTABLE
else ifneq ($(filter x86_64%-gnu,$(shell $(CC) -dumpmachine)),)
  $(BUILD)/csrc/graph/run/avx2.o: TARGET_CFLAGS = $(AVX2)
  $(BUILD)/csrc/graph/run/avx512.o: TARGET_CFLAGS = $(AVX512)
  VECTOR_LIBS = -lmvec
endif
AVX2 = -mavx2 -mfma -ffp-contract=fast
AVX512 = $(AVX2) -mavx512f -mavx512dq -mavx512vl

SOURCES := $(sort $(wildcard csrc/*/*.c csrc/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CORE := $(BUILD)/ergodic/core.so

export ERGODIC_BUILD = $(BUILD)
RUN_LUA = LUA_PATH='lua/?.lua;lua/?/init.lua;;' LUA_CPATH='$(BUILD)/?.so;;' $(LUA)

.PHONY: all test lint lint-format lint-tidy lint-lua lint-types format clean
all: $(CORE)

$(CORE): $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(GSL_LIBS) $(VECTOR_LIBS) -lm \
	  -Wl,--exclude-libs,ALL

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(TARGET_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

test: all
	busted

C_FILES = $(shell find csrc spec examples bench -name '*.[ch]')

lint: lint-format lint-tidy lint-lua lint-types

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-tidy:
	printf '%s\n' $(filter %.c,$(C_FILES)) | \
	  xargs -P 2 -I FILE clang-tidy --quiet FILE -- $(PROJECT_CFLAGS) $(AVX512)

lint-lua:
	luacheck --quiet .

lint-types:
	lua-language-server --check=lua --configpath=$(CURDIR)/.luarc.json --checklevel=Warning \
	  --logpath=$(BUILD)/types

format:
	clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(OBJECTS:.o=.d)
