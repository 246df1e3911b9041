// Open addressing with linear probing. A table is at most three quarters full, and removal leaves no tombstone.
#include "support/table.h"

static void place(Table *table, TableEntry entry) {
    uint64_t mask = table->capacity - 1, i = entry.hash & mask;
    while (table->entries[i].item) i = (i + 1) & mask;
    table->entries[i] = entry;
}

void table_reserve(Arena *arena, Table *table, int64_t count) {
    if (count <= table->capacity / 4 * 3) return;
    Table old = *table;
    uint32_t capacity = (uint32_t)next_power_of_two((uint64_t)max64(divide_up(count, 3) * 4, 16));
    *table = (Table){NEW_ARRAY(arena, TableEntry, capacity), old.count, capacity};
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].item) place(table, old.entries[i]);
}

void table_add(Arena *arena, Table *table, uint64_t hash, void *item) {
    if (table->count == table->capacity / 4 * 3) table_reserve(arena, table, table->count + 1);
    place(table, (TableEntry){hash, item});
    table->count++;
}

void table_remove(Table *table, uint64_t hash, const void *item) {
    uint64_t mask = table->capacity - 1, hole = hash & mask;
    while (table->entries[hole].item != item || table->entries[hole].hash != hash) hole = (hole + 1) & mask;
    // Later entries of the run move up if their search would otherwise stop at the hole.
    for (uint64_t i = (hole + 1) & mask; table->entries[i].item; i = (i + 1) & mask) {
        if (((i - table->entries[i].hash) & mask) < ((i - hole) & mask)) continue;
        table->entries[hole] = table->entries[i];
        hole = i;
    }
    table->entries[hole].item = NULL;
    table->count--;
}

// hash_pointer is one-to-one, so a key's hash stands for the key.
static bool always(const void *item, const void *key) {
    (void)item, (void)key;
    return true;
}

void *map_get(const Table *map, const void *key) { return table_find(map, hash_pointer(0, key), always, NULL); }

void map_put(Arena *arena, Table *map, const void *key, void *value) {
    void *old = map_get(map, key);
    if (old) table_remove(map, hash_pointer(0, key), old);
    if (value) table_add(arena, map, hash_pointer(0, key), value);
}
