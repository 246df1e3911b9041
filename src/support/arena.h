// Arenas own all memory. An allocation never returns NULL: lack of memory leaves through `diag`.
#pragma once

#include "support/diag.h"

typedef struct Chunk Chunk;

typedef struct Arena {
    char *next, *end;
    Chunk *chunks; // in use, newest first
    Chunk *spare;  // released, and kept so that their pages are not faulted in again
    Diag *diag;
} Arena;

typedef struct {
    Chunk *chunk;
    char *next;
} ArenaMark;

enum { ARENA_ALIGNMENT = 8 };

void *arena_take_from_new_chunk(Arena *arena, size_t size);

// Uninitialised bytes.
static inline void *arena_take(Arena *arena, size_t size) {
    if (size >= (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next)) return arena_take_from_new_chunk(arena, size);
    char *start = arena->next;
    arena->next += (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    return start;
}

// A product that overflows becomes a size that no allocation can meet.
static inline size_t size_of_many(int64_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

static inline void *arena_zeroed(Arena *arena, size_t size) { return memset(arena_take(arena, size), 0, size); }
void *arena_copy(Arena *arena, const void *bytes, size_t size);

#define NEW(arena, T) ((T *)arena_zeroed(arena, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_zeroed(arena, size_of_many(count, sizeof(T))))
#define COPY_ARRAY(arena, T, from, count) ((T *)arena_copy(arena, from, size_of_many(count, sizeof(T))))

// These end in a zero byte, which `count` leaves out.
Text arena_text(Arena *arena, Text text);
Text arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

// Releasing a mark frees all that was taken since, including the new home of an older array that has grown.
static inline ArenaMark arena_mark(const Arena *arena) { return (ArenaMark){arena->chunks, arena->next}; }
void arena_release(Arena *arena, ArenaMark mark);
void arena_destroy(Arena *arena);

// A growable array. It starts as {0}.
#define Array(T)             \
    struct {                 \
        T *at;               \
        int count, capacity; \
    }

void *arena_grow_array(Arena *arena, void *at, int *capacity, int64_t needed, size_t element_size);

#define array_reserve(arena, array, needed)                                                                            \
    ((needed) > (array)->capacity                                                                                      \
         ? (void)((array)->at = arena_grow_array(arena, (array)->at, &(array)->capacity, needed, sizeof *(array)->at)) \
         : (void)0)
#define array_push(arena, array, ...)                                                                       \
    (array_reserve(arena, array, (int64_t)(array)->count + 1), (array)->at[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)
#define array_pop(array) ((array)->at[--(array)->count])
#define array_last(array) ((array)->at[(array)->count - 1])
