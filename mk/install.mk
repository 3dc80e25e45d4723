# Installs the module, the command and the header for C modules. LuaRocks sets the folders itself.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LUADIR ?= $(PREFIX)/share/lua/5.4
LIBDIR ?= $(PREFIX)/lib/lua/5.4
INCDIR ?= $(PREFIX)/include

.PHONY: install install-header uninstall

install-header:
	install -D -m 644 csrc/include/ergodic.h "$(DESTDIR)$(INCDIR)/ergodic.h"

install: all install-header
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LUADIR)" "$(DESTDIR)$(LIBDIR)/ergodic"
	rm -rf "$(DESTDIR)$(LUADIR)/ergodic"
	cp -R lua/ergodic "$(DESTDIR)$(LUADIR)/"
	chmod -R a+rX "$(DESTDIR)$(LUADIR)/ergodic"
	install -m 755 $(CORE) "$(DESTDIR)$(LIBDIR)/ergodic/"
	install -m 755 bin/ergodic "$(DESTDIR)$(BINDIR)/"

uninstall:
	rm -rf "$(DESTDIR)$(BINDIR)/ergodic" "$(DESTDIR)$(LUADIR)/ergodic" "$(DESTDIR)$(LIBDIR)/ergodic"
	rm -f "$(DESTDIR)$(INCDIR)/ergodic.h"
