#include "support/arena.h"
#include "unit.h"

static void assert_position(Diag *diag, Loc loc, int line, int column, const char *source_line) {
    Position position = diag_position(diag, loc);
    assert_int_equal(position.line, line);
    assert_int_equal(position.column, column);
    assert_true(text_is(position.source_line, source_line));
}

TEST(positions_are_right_in_any_order) {
    Arena arena = {0};
    Diag diag = {.arena = &arena};
    diag_set_source(&diag, "in.mlir", text_of("one\r\n\nthree\nfour"), 1);
    assert_position(&diag, 8, 3, 3, "three");
    assert_position(&diag, 0, 1, 1, "one");
    assert_position(&diag, 16, 4, 5, "four");
    assert_position(&diag, 5, 2, 1, "");
    assert_position(&diag, 11, 3, 6, "three");
    assert_position(&diag, NO_LOC, 0, 0, "");
    arena_destroy(&arena);
}

TEST(a_piece_of_a_file_keeps_its_line_numbers) {
    Arena arena = {0};
    Diag diag = {.arena = &arena};
    diag_set_source(&diag, "in.mlir", text_of("a\nb\n"), 40);
    assert_position(&diag, 2, 41, 1, "b");
    assert_position(&diag, 4, 42, 1, "");
    arena_destroy(&arena);
}

TEST(only_errors_are_counted) {
    Diag diag = {0};
    diag_report(&diag, SEVERITY_WARNING, NO_LOC, "a warning");
    diag_report(&diag, SEVERITY_ERROR, NO_LOC, "an error");
    diag_report(&diag, SEVERITY_NOTE, NO_LOC, "a note");
    assert_int_equal(diag.error_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_are_right_in_any_order),
        cmocka_unit_test(a_piece_of_a_file_keeps_its_line_numbers),
        cmocka_unit_test(only_errors_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
