// A mutation that text cannot make, as it needs the types: it gives a valid module's ops other operands.
#include <stdlib.h>

#include "api/compiler.h"
#include "dialect/kinds.h"
#include "fuzz.h"

enum { MOST_LANES = 64 }; // of a constant that is no splat

typedef struct {
    Context *ctx;
    uint64_t state;
    Array(Use *) uses;
} Change;

static void collect_uses(void *user, Op *op) {
    Change *c = user;
    for (int i = 0; i < op->operand_count; i++) array_push(&c->ctx->arena, &c->uses, &op->operands[i]);
}

static uint64_t edge_bits(Change *c, int width) {
    uint64_t sign = 1ULL << (width - 1), power = 1ULL << pick(&c->state, (size_t)width);
    const uint64_t edges[] = {0, 1, 2, 3, 8, UINT64_MAX, sign, sign - 1, power, power - 1, -power, c->state};
    return zero_extend(edges[pick(&c->state, COUNT_OF(edges))], width);
}

static Op *new_constant(Change *c, const Type *type, Loc loc) {
    const Type *scalar = is_vector(type) ? type->element : type;
    int width = is_float(scalar, FLOAT_OTHER) ? 0 : scalar->width;
    OpSpec spec = {UB_POISON, loc, .results = {&type, 1}};
    if (width < 1 || width > 64 || !pick(&c->state, 8)) return op_create(c->ctx, &spec);
    uint64_t lanes[MOST_LANES];
    for (int i = 0; i < MOST_LANES; i++) lanes[i] = edge_bits(c, width);
    bool varies = is_vector(type) && !type->scalable && type->lanes <= MOST_LANES && pick(&c->state, 2);
    spec.kind = ARITH_CONSTANT;
    spec.attrs = NAMED({"value", varies ? dense_attr(c->ctx, type, lanes) : constant_attr(c->ctx, type, lanes[0])});
    return op_create(c->ctx, &spec);
}

// One of those of its type that come before the use in its block.
static Value *earlier_value(Change *c, const Use *use) {
    Value *chosen = use->value;
    size_t seen = 0;
    const Block *block = use->user->block;
    for (int i = 0; i < block->arguments.count; i++)
        if (block->arguments.at[i]->type == chosen->type && !pick(&c->state, ++seen)) chosen = block->arguments.at[i];
    for (Op *op = use->user->previous; op; op = op->previous)
        if (op->result_count && op->results[0].type == chosen->type && !pick(&c->state, ++seen)) chosen = op->results;
    return chosen;
}

static void change_use(Change *c, Use *use) {
    Value *value = pick(&c->state, 2) ? earlier_value(c, use) : NULL;
    Op *added = value ? NULL : new_constant(c, use->value->type, use->user->loc);
    if (value && value->op && pick(&c->state, 2)) { // its op once more, now on the old operand if that fits
        added = op_clone(c->ctx, value->op, &(Table){0});
        for (int i = 0; i < added->operand_count; i++)
            if (op_operand(added, i)->type == value->type && pick(&c->state, 2))
                use_set(&added->operands[i], use->value);
    }
    if (added) block_insert(use->user->block, use->user, added);
    use_set(use, added ? op_result(added, value ? value->index : 0) : value);
}

size_t change_operands(uint64_t *state, const char *text, size_t size, uint8_t *result, size_t max_size) {
    VrwCompiler *compiler = vrw_create(NULL, NULL);
    FuzzOutput output = {0};
    if (vrw_parse(compiler, "input", text, size) == VRW_OK) {
        Change c = {&compiler->ctx, *state};
        op_walk(compiler->module, collect_uses, &c);
        for (size_t left = c.uses.count ? 1 + pick(state, 3) : 0; left--;)
            change_use(&c, c.uses.at[pick(state, (size_t)c.uses.count)]);
        output = printed(compiler, "mlir", "false");
    }
    vrw_destroy(compiler);
    size = output.size < max_size ? output.size : max_size;
    if (size) memcpy(result, output.bytes, size);
    free(output.bytes);
    return size;
}
