#!/bin/sh
# Refuses a compiler that is too old, by name, before it trips over C23. The arguments are its command.
set -eu

if ! printf '#if __GNUC__ < 16 && __clang_major__ < 22\n#error\n#endif\n' | "$@" -E -x c - >/dev/null 2>&1; then
  echo "ergodic needs GCC 16 or Clang 22, or later, and $* is: $("$@" --version 2>&1 | head -n 1)" >&2
  echo "Name another compiler with CC, as in: make CC=gcc-16" >&2
  exit 1
fi
