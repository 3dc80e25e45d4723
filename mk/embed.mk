# libergodic.a for programs that embed Lua, and the example and test hosts that link it.

OBJCOPY ?= objcopy
LUA_LIBS ?= $(shell pkg-config --libs lua5.4)

ARCHIVE := $(BUILD)/libergodic.a
STATIC := csrc/bind/embed/static
# The command and its help need files and a terminal, so they are left out.
BUNDLED := $(filter-out $(addprefix lua/ergodic/,cli/% help% meta/%), \
  $(sort $(shell find lua/ergodic -name '*.lua')))
STATIC_OBJECTS := $(BUILD)/$(STATIC)/preload.o $(BUILD)/static/sources.o
EXPORTED := ergodic_preload luaopen_ergodic luaopen_ergodic_core

.PHONY: static install-static hosts host-files

# These two wait for `all`, which may be compiling the same objects.
static: all
	@$(MAKE) $(IN_PARALLEL) $(ARCHIVE)

hosts: all
	@$(MAKE) $(IN_PARALLEL) host-files

$(BUILD)/static/sources.c: $(STATIC)/bundle.lua $(BUNDLED)
	@mkdir -p $(@D)
	@echo "bundle $@"
	@$(LUA) $< $@.part $(BUNDLED)
	@mv $@.part $@

$(BUILD)/static/sources.o: $(BUILD)/static/sources.c $(STATIC)/sources.h
	@$(CC) $(PROJECT_CFLAGS) --embed-dir=. $(CFLAGS) -c -o $@ $<

# One object, in which our copy of GSL is already bound and every other name is then made local.
# A host's own GSL therefore never meets ours.
$(ARCHIVE): $(OBJECTS) $(STATIC_OBJECTS)
	@echo "link $@"
	@$(CC) -r -nostdlib -Wl,--force-group-allocation -o $(BUILD)/static/ergodic.o $^ $(GSL_LIBS)
	@$(OBJCOPY) $(addprefix --keep-global-symbol=,$(EXPORTED)) $(BUILD)/static/ergodic.o
	@$(AR) rcs $@ $(BUILD)/static/ergodic.o

install-static: static install-header
	install -D -m 644 $(ARCHIVE) '$(DESTDIR)$(PREFIX)/lib/libergodic.a'

# Hosts and modules see only the public header.
HOST_CC = $(CC) -std=c23 -D_DEFAULT_SOURCE -pthread -Icsrc/include $(LUA_CFLAGS) $(WARNINGS) \
  $(CFLAGS) $(LDFLAGS)
LINK_HOST = @echo "link $@" && mkdir -p $(@D) && \
  $(HOST_CC) -o $@ $(filter %.c,$^) $(ARCHIVE) $(HOST_LIBS) $(LUA_LIBS) $(VECTOR_LIBS) -lm -ldl
LINK_MODULE = @echo "link $@" && mkdir -p $(@D) && $(HOST_CC) -shared -fPIC -o $@ $< -lm

HOSTS := $(BUILD)/embed/host $(BUILD)/embed/nc1pi0.so \
  $(addprefix $(BUILD)/hosts/,probe probe_static_gsl two_states densities.so)
COMMA_LOCALE := $(BUILD)/locale/de_DE.UTF-8/LC_NUMERIC

host-files: $(HOSTS) $(COMMA_LOCALE)
	@:

test test-slow bench: hosts
sanitized-test: host-files
lint-tidy: PROJECT_CFLAGS += -Icsrc/include
$(HOSTS): csrc/include/ergodic.h

$(BUILD)/embed/host: examples/embed/host.c $(ARCHIVE)
	$(LINK_HOST)

$(BUILD)/hosts/two_states: spec/hosts/two_states.c spec/hosts/densities.c $(ARCHIVE)
	$(LINK_HOST)

$(BUILD)/hosts/probe: HOST_LIBS = -lgsl -lgslcblas
$(BUILD)/hosts/probe_static_gsl: HOST_LIBS = $(GSL_LIBS)
$(BUILD)/hosts/probe $(BUILD)/hosts/probe_static_gsl: spec/hosts/probe.c spec/hosts/densities.c $(ARCHIVE)
	$(LINK_HOST)

$(BUILD)/embed/%.so: examples/embed/%.c
	$(LINK_MODULE)

$(BUILD)/hosts/%.so: spec/hosts/%.c
	$(LINK_MODULE)

$(COMMA_LOCALE):
	@mkdir -p $(@D)
	localedef -i de_DE -f UTF-8 $(abspath $(@D))

-include $(BUILD)/$(STATIC)/preload.d
