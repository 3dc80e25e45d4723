# Installs the module and the command. LuaRocks sets the three folders itself.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LUADIR ?= $(PREFIX)/share/lua/5.4
LIBDIR ?= $(PREFIX)/lib/lua/5.4

.PHONY: install uninstall

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LUADIR)" "$(DESTDIR)$(LIBDIR)/ergodic"
	rm -rf "$(DESTDIR)$(LUADIR)/ergodic"
	cp -R lua/ergodic "$(DESTDIR)$(LUADIR)/"
	chmod -R a+rX "$(DESTDIR)$(LUADIR)/ergodic"
	install -m 755 $(CORE) "$(DESTDIR)$(LIBDIR)/ergodic/"
	install -m 755 bin/ergodic "$(DESTDIR)$(BINDIR)/"

uninstall:
	rm -rf "$(DESTDIR)$(BINDIR)/ergodic" "$(DESTDIR)$(LUADIR)/ergodic" "$(DESTDIR)$(LIBDIR)/ergodic"
