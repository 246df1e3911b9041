// An arena is a list of chunks, of which the newest is being filled. Released chunks are kept for reuse.
#include "support/arena.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/pages.h"

struct Chunk {
    Chunk *older;
    size_t size;
    char bytes[];
};

#ifdef VRW_SEPARATE_ALLOCATIONS
// For tests: a sanitizer then sees the bounds and the life of each allocation, and each one can be made to fail.
enum { FIRST_CHUNK = 0, LARGEST_CHUNK = 0 };
#else
// Chunks double up to a bound, so that a small job touches few pages and a large one makes few calls.
enum { FIRST_CHUNK = 32 << 10, LARGEST_CHUNK = 8 << 20 };
#endif

static _Noreturn void out_of_memory(Arena *arena) { diag_fail(arena->diag, NO_LOC, "out of memory"); }

static void free_chunks(Chunk *chunk) {
    for (Chunk *older; chunk; chunk = older) {
        older = chunk->older;
        free(chunk);
    }
}

static Chunk *obtain_chunk(Arena *arena, size_t size) {
    for (Chunk **link = &arena->spare; *link; link = &(*link)->older) {
        Chunk *chunk = *link;
        if (chunk->size < size) continue;
        *link = chunk->older;
        return chunk;
    }
    free_chunks(arena->spare); // too small for this job, so keeping them would only add to the peak
    arena->spare = NULL;

    int64_t doubled = arena->chunks ? 2 * (int64_t)(sizeof(Chunk) + arena->chunks->size) : FIRST_CHUNK;
    size_t whole = (size_t)max64((int64_t)(sizeof(Chunk) + size), min64(doubled, LARGEST_CHUNK));
    Chunk *chunk = allocate_pages(whole);
    if (!chunk) out_of_memory(arena);
    chunk->size = whole - sizeof(Chunk);
    return chunk;
}

void *arena_take_from_new_chunk(Arena *arena, size_t size) {
    if (size > PTRDIFF_MAX / 4) out_of_memory(arena);
    size = (size_t)round_up((int64_t)size, ARENA_ALIGNMENT);
    Chunk *chunk = obtain_chunk(arena, size);
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes + size;
    arena->end = chunk->bytes + chunk->size;
    return chunk->bytes;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

Text arena_text(Arena *arena, Text text) {
    char *copy = arena_take(arena, (size_t)text.count + 1);
    if (text.count) memcpy(copy, text.at, (size_t)text.count);
    copy[text.count] = 0;
    return (Text){copy, text.count};
}

Text arena_printf(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    int count = vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *text = arena_take(arena, (size_t)count + 1);
    va_start(args, format);
    vsnprintf(text, (size_t)count + 1, format, args);
    va_end(args);
    return (Text){text, count};
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->chunks != mark.chunk) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        chunk->older = arena->spare;
        arena->spare = chunk;
    }
#ifdef VRW_SEPARATE_ALLOCATIONS
    free_chunks(arena->spare);
    arena->spare = NULL;
#endif
    arena->next = mark.next;
    arena->end = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
}

void arena_destroy(Arena *arena) {
    free_chunks(arena->chunks);
    free_chunks(arena->spare);
    *arena = (Arena){.diag = arena->diag};
}

void *arena_grow_array(Arena *arena, void *at, int *capacity, int64_t needed, size_t element_size) {
    if (needed > INT_MAX) out_of_memory(arena);
    int64_t grown = min64(max64(max64(needed, 2 * (int64_t)*capacity), 4), INT_MAX);
    void *moved = arena_take(arena, size_of_many(grown, element_size));
    if (at) memcpy(moved, at, (size_t)*capacity * element_size);
    *capacity = (int)grown;
    return moved;
}
