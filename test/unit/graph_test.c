#include "ir/dominance.h"
#include "unit.h"

static int draw(uint64_t *random, int bound) { return (int)((*random = hash_word(*random, 1)) % (uint64_t)bound); }

// Inserting at one place again and again uses up the gaps between the numbers.
TEST(order_holds_under_insertion) {
    enum { COUNT = 20000 };
    Arena arena = {0};
    Block block = {0};
    Op *ops = NEW_ARRAY(&arena, Op, COUNT);
    uint64_t random = 1;
    for (int i = 0; i < COUNT; i++) {
        Op *places[] = {NULL, block.first, i ? &ops[0] : NULL, i ? &ops[draw(&random, i)] : NULL};
        block_insert(&block, places[i / 1000 % COUNT_OF(places)], &ops[i]);
        if (ops[i].next && draw(&random, 3)) assert_true(op_is_before(&ops[i], ops[i].next));
    }
    for_each_op (op, &block)
        if (op->next) assert_true(op_is_before(op, op->next) && !op_is_before(op->next, op));
    arena_destroy(&arena);
}

// Blocks that each end in a branch with no successors yet, and room for three.
static Block **make_blocks(Context *ctx, Region *region, int count) {
    Block **blocks = NEW_ARRAY(&ctx->arena, Block *, count);
    for (int i = 0; i < count; i++) {
        Op *branch = NEW_ARRAY(&ctx->arena, Op, 2) + 1; // successors lie before an op
        block_insert(blocks[i] = region_add_block(ctx, region), NULL, branch);
    }
    return blocks;
}

static void add_edge(Block *from, Block *to) {
    from->last->successor_count++;
    op_successors(from->last)[0] = to;
}

static bool reaches(Arena *arena, Table *seen, Block *from, const Block *to, const Block *avoided) {
    if (from == avoided || map_get(seen, from)) return false;
    map_put(arena, seen, from, from);
    for (int i = 0; i < from->last->successor_count; i++)
        if (reaches(arena, seen, op_successors(from->last)[i], to, avoided)) return true;
    return from == to;
}

TEST(dominance_agrees_with_its_definition) {
    uint64_t random = 2;
    for (int trial = 0; trial < 300; trial++) {
        Context ctx;
        context_init(&ctx, NULL);
        Region region = {0};
        int count = 2 + draw(&random, 14);
        Block **blocks = make_blocks(&ctx, &region, count);
        for (int i = 0; i < count; i++)
            for (int edges = 1 + draw(&random, 3); edges; edges--)
                add_edge(blocks[i], blocks[1 + draw(&random, count - 1)]);

        Dominance dominance = dominance_of(&ctx.scratch, &region);
        for_each_block (a, &region)
            for_each_block (b, &region) {
                bool dominates = !reaches(&ctx.arena, &(Table){0}, region.first, b, a);
                assert_int_equal(block_dominates(&dominance, a, b), dominates);
                if (dominates && b->number != UNREACHED) assert_in_range(a->number, 0, b->number);
            }
        context_destroy(&ctx);
    }
}

TEST(a_long_chain_with_back_edges_needs_no_deep_stack) {
    enum { COUNT = 100000 };
    Context ctx;
    context_init(&ctx, NULL);
    Region region = {0};
    Block **blocks = make_blocks(&ctx, &region, COUNT);
    for (int i = 0; i + 1 < COUNT; i++) add_edge(blocks[i], blocks[i + 1]);
    for (int i = 2; i < COUNT; i++) add_edge(blocks[i], blocks[i / 2]);
    Dominance dominance = dominance_of(&ctx.scratch, &region);
    for (int i = 0; i < COUNT; i++) assert_int_equal(dominance.nodes[blocks[i]->number].parent, i - 1);
    context_destroy(&ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_holds_under_insertion),
        cmocka_unit_test(dominance_agrees_with_its_definition),
        cmocka_unit_test(a_long_chain_with_back_edges_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
