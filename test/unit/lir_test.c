#include "lir/builder.h"
#include "lir/passes/passes.h"
#include "unit.h"

static bool has_everything(const LirTarget *target, LirOp op, LirType type, int detail) {
    (void)target, (void)op, (void)type, (void)detail;
    return true;
}

static const LirTarget target = {"a test", .vector_bytes = 16, .has = has_everything};
static const LirSymbol symbol = {{"f", 1}, .is_function = true};
#define BYTES LIR_TYPE(FORM_VECTOR, LANE_I8)

static LirBuilder start(Arena *arena) {
    LirBuilder b = {lir_new_function(arena, &target, &symbol)};
    lir_new_block(b.fn);
    return b;
}

static void add_edge(LirBuilder *b, int from, int to) {
    LirBlock *block = &b->fn->blocks.at[from];
    block->edges[block->edge_count++].target = to;
}

TEST(any_shuffle_and_its_inverse_cancel) {
    Arena arena = {0};
    LirBuilder b = start(&arena);
    LirValue inputs[] = {lir_new_param(b.fn, 0, BYTES), lir_new_param(b.fn, 0, BYTES)};
    uint64_t random = 1;
    for (int round = 0; round < 200; round++) {
        int order[32];
        for (int i = 0; i < 32; i++) {
            random = hash_word(random, 1);
            int other = (int)(random % (uint64_t)(i + 1));
            order[i] = i;
            order[i] = order[other];
            order[other] = i;
        }
        LirByte there[32], back[32];
        for (int i = 0; i < 32; i++) there[i] = (LirByte){inputs[order[i] / 16], order[i] % 16};
        LirValue shuffled[] = {lir_lanes(&b, BYTES, there), lir_lanes(&b, BYTES, there + 16)};
        for (int i = 0; i < 32; i++) back[order[i]] = (LirByte){shuffled[i / 16], i % 16};
        assert_int_equal(lir_lanes(&b, BYTES, back), inputs[0]);
        assert_int_equal(lir_lanes(&b, BYTES, back + 16), inputs[1]);
    }
    arena_destroy(&arena);
}

TEST(constants_fold_at_the_width_of_their_lanes) {
    Arena arena = {0};
    LirBuilder b = start(&arena);
    LirValue x = lir_new_param(b.fn, 0, BYTES), big = lir_constant(&b, BYTES, 200);
    assert_int_equal(lir_emit(&b, (LirInst){LIR_ADD, BYTES, LIR_ARGS(big, big)}), lir_constant(&b, BYTES, 144));
    assert_int_equal(lir_emit(&b, (LirInst){LIR_SMAX, BYTES, LIR_ARGS(big, lir_constant(&b, BYTES, 1))}),
                     lir_constant(&b, BYTES, 1));
    LirValue raised = lir_emit(&b, (LirInst){LIR_ADD, BYTES, LIR_ARGS(big, x)});
    assert_int_equal(lir_emit(&b, (LirInst){LIR_SUB, BYTES, LIR_ARGS(raised, big)}), x);
    // As bytes, lanes of 0x00ff are no mask of all ones.
    LirValue half_ones = lir_constant(&b, LIR_TYPE(FORM_VECTOR, LANE_I16), 0xff);
    assert_int_not_equal(lir_emit(&b, (LirInst){LIR_AND, BYTES, LIR_ARGS(x, half_ones)}), x);
    arena_destroy(&arena);
}

TEST(loops_that_overlap_are_widened_to_nest) {
    Arena arena = {0};
    LirBuilder b = start(&arena);
    for (int i = 1; i <= 5; i++) add_edge(&b, i - 1, lir_new_block(b.fn));
    add_edge(&b, 0, 2);
    add_edge(&b, 3, 1);
    add_edge(&b, 4, 2);
    lir_analyze_flow(b.fn);
    const LirBlock *blocks = b.fn->blocks.at;
    assert_int_equal(blocks[1].loop_end, 4);
    assert_int_equal(blocks[2].outer_loop, 1);
    assert_int_equal(blocks[5].loop, NO_BLOCK);
    assert_int_equal(blocks[1].dominator, 0);
    assert_int_equal(blocks[2].dominator, 0);
    arena_destroy(&arena);
}

TEST(a_store_needs_only_the_lanes_that_it_writes) {
    Arena arena = {0};
    LirBuilder b = start(&arena);
    LirType words = LIR_TYPE(FORM_VECTOR, LANE_I32);
    LirValue address = lir_new_param(b.fn, 0, LIR_I64), acc = lir_new_param(b.fn, 0, words);
    LirValue rows = lir_new_param(b.fn, 0, BYTES), columns = lir_new_param(b.fn, 0, BYTES);
    LirValue tile = lir_emit(&b, (LirInst){LIR_SMMLA, words, LANE_I8, LIR_ARGS(acc, rows, columns)});
    lir_emit(&b, (LirInst){LIR_STORE, words, LIR_ARGS(address, tile), .access = {.size = 8}});
    lir_exit(&b, (LirInst){LIR_RETURN});
    lir_analyze_flow(b.fn);
    const ByteSet *needed = lir_needed_bytes(b.fn);
    assert_int_equal(needed[acc], 0x00ff);
    assert_int_equal(needed[rows], 0x00ff);
    assert_int_equal(needed[columns], 0xffff);
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_shuffle_and_its_inverse_cancel),
        cmocka_unit_test(constants_fold_at_the_width_of_their_lanes),
        cmocka_unit_test(loops_that_overlap_are_widened_to_nest),
        cmocka_unit_test(a_store_needs_only_the_lanes_that_it_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
