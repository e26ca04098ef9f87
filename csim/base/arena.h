/* Zeroed allocations that are freed together. A failure is remembered, so one test after a run
 * of allocations is enough. */
#pragma once

#include "base/bits.h"

struct arena {
    struct arena_chunk *chunks;
    bool failed;
};

/* Aligned to a cache line. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, pointer, count) ((pointer) = arena_alloc(arena, count, sizeof *(pointer)))

/* The machine's physical memory, in bytes. */
uint64_t memory_size(void);
