/* Choosing the instruction set at run time. */
#ifndef ERG_BASE_CPU_H
#define ERG_BASE_CPU_H

#include <stdint.h> /* defines __GLIBC__ */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(ERG_PORTABLE)
#define ERG_DISPATCH 1
#else
#define ERG_DISPATCH 0
#endif

/* Clones are chosen by the dynamic loader, before ThreadSanitizer has started. */
#if ERG_DISPATCH && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define ERG_CLONES 1
#else
#define ERG_CLONES 0
#endif
#define ERG_CLONE_TARGETS gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")

/* Marks a static function whose loops are worth compiling once per instruction set. */
#if ERG_CLONES
#define ERG_CLONED [[ERG_CLONE_TARGETS, gnu::optimize("O3", "fp-contract=fast")]]
#else
#define ERG_CLONED
#endif

/* Marks a helper that must take on the instruction set, or the constants, of its caller. */
#define ERG_INLINED [[gnu::always_inline]] static inline

#endif
