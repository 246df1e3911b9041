#include "support/table.h"
#include "unit.h"

enum { ITEMS = 500 };

static bool same_pointer(const void *item, const void *key) { return item == key; }

// Few distinct hashes make long runs, which wrap around the table's end: the hard case for removal.
static uint64_t poor_hash(int i) { return (uint64_t)(i % 7 * 3 - 10); }

TEST(random_adds_and_removals_agree_with_an_array) {
    Arena arena = {0};
    Table table = {0};
    bool present[ITEMS] = {0};
    uint64_t random = 1;
    for (int step = 0; step < 20000; step++) {
        random = hash_word(random, (uint64_t)step);
        int i = (int)(random % ITEMS);
        assert_ptr_equal(table_find(&table, poor_hash(i), same_pointer, &present[i]), present[i] ? &present[i] : NULL);
        if (present[i])
            table_remove(&table, poor_hash(i), &present[i]);
        else
            table_add(&arena, &table, poor_hash(i), &present[i]);
        present[i] = !present[i];
    }
    arena_destroy(&arena);
}

TEST(a_map_replaces_and_forgets) {
    Arena arena = {0};
    Table map = {0};
    int key = 0, first = 1, second = 2;
    assert_null(map_get(&map, &key));
    map_put(&arena, &map, &key, &first);
    map_put(&arena, &map, &key, &second);
    assert_ptr_equal(map_get(&map, &key), &second);
    map_put(&arena, &map, &key, NULL);
    assert_null(map_get(&map, &key));
    assert_int_equal(map.count, 0);
    arena_destroy(&arena);
}

TEST(trailing_zeros_change_a_hash) {
    const char zeros[24] = {0};
    for (size_t a = 0; a < sizeof zeros; a++)
        for (size_t b = 0; b < a; b++) assert_int_not_equal(hash_bytes(1, zeros, a), hash_bytes(1, zeros, b));
}

// Short names are told apart by their hash alone.
TEST(names_that_differ_in_one_bit_are_not_confused) {
    for (int count = 1; count <= 20; count++) {
        char kept[20] = {0}, other[20] = {0};
        Text name = {kept, count}, key = {other, count};
        TableEntry entries[2] = {0};
        entries[hash_text(name) % 2] = (TableEntry){hash_text(name), &name};
        Table table = {entries, 1, 2};
        assert_ptr_equal(table_find_named(&table, hash_text(key), key), &name);
        for (int bit = 0; bit < 8 * count; bit++) {
            other[bit / 8] = (char)(1 << bit % 8);
            assert_null(table_find_named(&table, hash_text(key), key));
            other[bit / 8] = 0;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_adds_and_removals_agree_with_an_array),
        cmocka_unit_test(a_map_replaces_and_forgets),
        cmocka_unit_test(trailing_zeros_change_a_hash),
        cmocka_unit_test(names_that_differ_in_one_bit_are_not_confused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
