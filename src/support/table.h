// A hash table of pointers. The caller hashes and compares, so one table serves for interning, names and sets.
// It cannot be iterated: nothing printed may depend on a hash order.
#pragma once

#include "support/arena.h"

typedef struct {
    uint64_t hash;
    void *item;
} TableEntry;

// It starts as {0}.
typedef struct {
    TableEntry *entries;
    uint32_t count, capacity;
} Table;

typedef bool TableMatch(const void *item, const void *key);

// The item that matches `key`, or NULL.
static inline void *table_find(const Table *table, uint64_t hash, TableMatch *matches, const void *key) {
    if (!table->count) return NULL;
    for (uint64_t i = hash;; i++) {
        const TableEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->item || (entry->hash == hash && matches(entry->item, key))) return entry->item;
    }
}

void table_add(Arena *arena, Table *table, uint64_t hash, void *item);
void table_reserve(Arena *arena, Table *table, int64_t count); // so that it need not grow step by step

// `item` must be in the table.
void table_remove(Table *table, uint64_t hash, const void *item);

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}
static inline uint64_t hash_pointer(uint64_t hash, const void *pointer) { return hash_word(hash, (uintptr_t)pointer); }
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t word = 0;
    if (size < sizeof(uint32_t)) {
        if (size) word = (uint64_t)(at[0] << 16 | at[size / 2] << 8 | at[size - 1]);
    } else if (size < sizeof word) { // here and below, the last piece may overlap the one before
        uint32_t first, last;
        memcpy(&first, at, sizeof first);
        memcpy(&last, at + size - sizeof last, sizeof last);
        word = (uint64_t)first << 32 | last;
    } else {
        for (size_t i = 0; i + sizeof word < size; i += sizeof word) {
            memcpy(&word, at + i, sizeof word);
            hash = hash_word(hash, word);
        }
        memcpy(&word, at + size - sizeof word, sizeof word);
    }
    return hash_word(hash_word(hash, word), size);
}
static inline uint64_t hash_text(Text text) { return hash_bytes(0, text.at, (size_t)text.count); }

// For a table of structures that start with their name, by hash_text. That is one-to-one for names of one length, if
// they fit a word.
static inline bool starts_with_name(const void *item, const void *key) {
    const Text *a = item, *b = key;
    return a->count == b->count && (b->count <= (int)sizeof(uint64_t) || text_equal(*a, *b));
}
static inline void *table_find_named(const Table *table, uint64_t hash, Text name) {
    return table_find(table, hash, starts_with_name, &name);
}

// The table as a map from one pointer to another. A missing key gives NULL.
void *map_get(const Table *map, const void *key);
void map_put(Arena *arena, Table *map, const void *key, void *value);
