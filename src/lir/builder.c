// Adding instructions: each is folded, else shared with an equal one that is at hand, else placed as far out of
// loops as its operands allow. No pure instruction can trap, so any of them may be hoisted.
#include "lir/builder.h"

enum {
    MAX_INSTS = 1 << 23, // about a gigabyte in all the steps together
    MAX_FOLDED_ARGS = 3, // no opcode that folds has more
    MAX_LOOPS_LEFT = 64, // by one instruction, which only bounds the time
};

LirFunction *lir_new_function(Arena *arena, const LirTarget *target, const LirSymbol *symbol) {
    LirFunction *fn = NEW(arena, LirFunction);
    *fn = (LirFunction){.arena = arena, .target = target, .symbol = symbol, .knowledge = NEW(arena, LirKnowledge)};
    array_reserve(arena, &fn->insts, 128);
    array_push(arena, &fn->insts, (LirInst){.op = LIR_NOTHING, .block = NO_BLOCK});
    return fn;
}

int lir_new_block(LirFunction *fn) {
    array_push(fn->arena, &fn->blocks, (LirBlock){.dominator = NO_BLOCK, .loop = NO_BLOCK});
    return fn->blocks.count - 1;
}

LirValue lir_new_param(LirFunction *fn, int block, LirType type) {
    LirValue param = lir_new_inst(fn, &(LirInst){LIR_PARAM, type, .block = block, .loc = fn->symbol->loc});
    array_push(fn->arena, &fn->blocks.at[block].params, param);
    return param;
}

int lir_pick_count(const LirFunction *fn, const LirInst *inst) {
    int bytes = lir_bytes(fn->target, inst->type);
    return inst->op == LIR_LANES ? bytes : 8 * bytes / lane_bits(inst->type.lane);
}

LirValue lir_new_inst(LirFunction *fn, const LirInst *inst) {
    if (fn->insts.count == MAX_INSTS)
        diag_fail(fn->arena->diag, fn->symbol->loc, "this function needs more than %d instructions", MAX_INSTS);
    array_push(fn->arena, &fn->insts, *inst);
    LirInst *copy = &array_last(&fn->insts);
    copy->args = arena_take(fn->arena, inst->count * sizeof(LirValue));
    for (int i = 0; i < inst->count; i++) copy->args[i] = inst->args[i];
    if (lir_op_info(fn, inst->op).flags & LIR_HAS_PICKS)
        copy->picks = COPY_ARRAY(fn->arena, LirPick, inst->picks, lir_pick_count(fn, inst));
    return fn->insts.count - 1;
}

// The table of shared instructions holds their numbers, as the instructions themselves move.
static void *as_item(LirValue value) { return (void *)(uintptr_t)value; } // NOLINT(performance-no-int-to-ptr)

typedef struct {
    const LirFunction *fn;
    const LirInst *inst;
    size_t pick_bytes; // 0 if the union holds no picks
} Key;

static uint64_t hash_key(const Key *key) {
    const LirInst *inst = key->inst;
    uint64_t hash = inst->op << 16 | inst->type.form << 8 | inst->type.lane;
    for (int i = 0; i < inst->count; i++) hash = hash * 0x1000193 + (uint64_t)inst->args[i];
    hash = hash_word(hash_word(0, hash), (uint64_t)inst->imm);
    return key->pick_bytes ? hash_bytes(hash, inst->picks, key->pick_bytes) : hash_word(hash, inst->high);
}

static bool matches_key(const void *item, const void *wanted) {
    const Key *key = wanted;
    const LirInst *a = lir_inst(key->fn, (LirValue)(uintptr_t)item);
    const LirInst *b = key->inst;
    bool have_same_freedom = a->may_fuse == b->may_fuse && a->may_reorder == b->may_reorder &&
                             a->ignores_zero_signs == b->ignores_zero_signs;
    if (a->op != b->op || !lir_same_type(a->type, b->type) || a->from != b->from) return false;
    if (!have_same_freedom || a->count != b->count || a->imm != b->imm) return false;
    for (int i = 0; i < a->count; i++)
        if (a->args[i] != b->args[i]) return false;
    return key->pick_bytes ? !memcmp(a->picks, b->picks, key->pick_bytes) : a->high == b->high;
}

// Whether `value` can stand for an instruction that would go into `wanted`. One that was hoisted less far cannot, as
// addresses.c passes what it works out from invariants to the loop's first trip.
static bool is_at_hand(const LirBuilder *b, LirValue value, int wanted) {
    int block = lir_inst(b->fn, value)->block;
    return block == wanted || (block < wanted && b->knows_flow && lir_dominates(b->fn, block, b->block));
}

static int latest_operand_block(const LirFunction *fn, const LirInst *inst) {
    int latest = NO_BLOCK;
    for (int i = 0; i < inst->count; i++) latest = (int)max64(latest, lir_inst(fn, inst->args[i])->block);
    return latest;
}

// The block before a loop, if an instruction of the builder's block may go there; else NO_BLOCK.
static int block_before(const LirBuilder *b, int loop) {
    const LirBlock *blocks = b->fn->blocks.at;
    int before = blocks[loop].dominator;
    bool lies_in_earlier_loop = blocks[before].loop != blocks[loop].outer_loop;
    bool runs_more_often = blocks[b->block].is_rare && !blocks[before].is_rare;
    return lir_dominates(b->fn, loop, b->block) && !lies_in_earlier_loop && !runs_more_often ? before : NO_BLOCK;
}

static int outermost_block(const LirBuilder *b, const LirInst *inst) {
    const LirBlock *blocks = b->fn->blocks.at;
    int block = b->block;
    if (b->invariants_go_to && latest_operand_block(b->fn, inst) <= *b->invariants_go_to)
        return (int)min64(block, *b->invariants_go_to);
    if (!b->knows_flow || blocks[block].loop == NO_BLOCK) return block;

    int latest = latest_operand_block(b->fn, inst);
    for (int left = MAX_LOOPS_LEFT; left-- && blocks[block].loop > latest;) {
        int before = block_before(b, blocks[block].loop);
        if (before == NO_BLOCK) break;
        block = before;
    }
    return block;
}

static LirValue place(LirBuilder *b, LirInst *inst, int block) {
    inst->block = block;
    inst->loc = b->loc;
    LirValue value = lir_new_inst(b->fn, inst);
    if (block != NO_BLOCK) array_push(b->fn->arena, &b->fn->blocks.at[block].insts, value);
    return value;
}

// A constant comes second where that is allowed, so that rules need look for it only there.
static LirValue fold(LirBuilder *b, LirInst *inst) {
    const LirOpRow *row = &lir_neutral_ops[inst->op];
    LirValue first = inst->args[0];
    if (row->flags & LIR_COMMUTES && lir_inst(b->fn, first)->op == LIR_CONST) {
        inst->args[0] = inst->args[1];
        inst->args[1] = first;
    }
    return row->fold ? row->fold(b, inst) : 0;
}

LirValue lir_emit(LirBuilder *b, LirInst inst) {
    int flags = lir_op_info(b->fn, inst.op).flags;
    if (flags & (LIR_READS | LIR_WRITES | LIR_FENCE | LIR_PINNED)) return place(b, &inst, b->block);

    LirValue args[MAX_FOLDED_ARGS];
    if (inst.op < LIR_FIRST_TARGET_OP && inst.op != LIR_LANES && inst.count && inst.count <= MAX_FOLDED_ARGS) {
        for (int i = 0; i < inst.count; i++) args[i] = inst.args[i];
        inst.args = args;
        LirValue folded = fold(b, &inst);
        if (folded) return folded;
    }

    Key key = {b->fn, &inst, flags & LIR_HAS_PICKS ? (size_t)lir_pick_count(b->fn, &inst) * sizeof(LirPick) : 0};
    uint64_t hash = hash_key(&key);
    LirValue equal = (LirValue)(uintptr_t)table_find(&b->shared, hash, matches_key, &key);
    int block = inst.op == LIR_CONST || inst.op == LIR_UNDEF ? NO_BLOCK : outermost_block(b, &inst);
    if (equal && is_at_hand(b, equal, block)) return equal;
    if (equal) table_remove(&b->shared, hash, as_item(equal));

    LirValue value = place(b, &inst, block);
    table_add(b->fn->arena, &b->shared, hash, as_item(value));
    return value;
}

void lir_exit(LirBuilder *b, LirInst inst) {
    lir_emit(b, inst);
    LirBlock *block = &b->fn->blocks.at[b->block];
    block->exit = array_pop(&block->insts);
}

LirValue lir_constant(LirBuilder *b, LirType type, uint64_t bits) {
    int width = type.form == FORM_PREDICATE ? 1 : lane_bits(type.lane);
    int size = type.form == FORM_VECTOR ? 8 * b->fn->target->vector_bytes : width;
    for (bits = zero_extend(bits, width); width < size && width < 64; width *= 2) bits |= bits << width;
    return lir_emit(b, (LirInst){LIR_CONST, type, .imm = (int64_t)bits, .high = size > 64 ? bits : 0});
}

LirValue lir_neutral_constant(LirBuilder *b, LirOp op, LirType type) {
    if (lane_is_float(type.lane)) return lir_constant(b, type, lir_neutral_float(op, lane_format(type.lane)));
    return lir_constant(b, type, lir_neutral_integer(op, lane_bits(type.lane)));
}

LirValue lir_undefined(LirBuilder *b, LirType type) { return lir_emit(b, (LirInst){LIR_UNDEF, type}); }
