// Addresses cost nothing in a loop.
//
// An address is taken apart as  invariant + counter * scale + variant + offset.  The offset goes into the instruction.
// Accesses with one scale that start from one pointer are a stream: they share a pointer that the loop carries and
// bumps once, and differ from it by amounts that are worked out before the loop.
//
// Outside loops, rows share the address of one:  (i + 4) * stride  is  i * stride + 4 * stride.
#include "lir/analysis/loops.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

// Each pointer and each distance takes a register for the whole loop.
enum { MAX_STREAMS = 12, MAX_DISTANCES = 14, MAX_DEPTH = 24 };

// The values are the new function's, and 0 stands for none.
typedef struct {
    LirValue invariant, scale, variant;
    uint64_t offset;
    LirValue stride; // outside loops, `rows` of these are added too
    uint64_t rows;
    int block; // that it was worked out in, plus 1, as its values may not reach any other
} AddressParts;

typedef struct {
    LirValue root, scale, invariant, pointer;
    LirValue last_invariant, last_address; // of the row that was last reached
} AddressStream;

typedef struct {
    LirLoop old; // it has a counter
    AddressStream streams[MAX_STREAMS];
    int stream_count, distance_count;
} CountedLoop;

typedef struct {
    AddressParts *sums;
    LirUses *uses;
    CountedLoop **loops; // by first block
    int loop;            // of the access at hand, if that has a counter; else NO_BLOCK
} Addresses;

static LirValue word(LirRebuild *r, uint64_t number) { return lir_constant(&r->builder, LIR_I64, number); }

// An addition, subtraction or multiplication, in which a part that is missing counts as zero.
static LirValue combine(LirRebuild *r, LirOp op, LirValue a, LirValue b) {
    if (op == LIR_MUL && (!a || !b)) return 0;
    if (!b || (!a && op == LIR_ADD)) return a ? a : b;
    return lir_emit(&r->builder, (LirInst){op, LIR_I64, LIR_ARGS(a ? a : word(r, 0), b)});
}

static const LirInst *word_inst(const LirFunction *fn, LirValue value, LirOp op) {
    const LirInst *inst = lir_inst(fn, value);
    return inst->op == op && lir_same_type(inst->type, LIR_I64) ? inst : NULL;
}

static AddressParts sum_of(LirRebuild *r, LirValue old, int depth);

static AddressParts product(LirRebuild *r, AddressParts sum, LirValue old_factor, bool is_shift) {
    uint64_t number;
    bool is_constant = lir_constant_lane(r->old, old_factor, 64, &number);
    if (is_shift) number = 1ULL << number % 64;
    LirValue factor = is_constant ? word(r, number) : lir_mapped(r, old_factor);
    if (!is_constant && sum.offset) sum.invariant = combine(r, LIR_ADD, sum.invariant, word(r, sum.offset));
    sum.invariant = combine(r, LIR_MUL, sum.invariant, factor);
    sum.scale = combine(r, LIR_MUL, sum.scale, factor);
    sum.variant = combine(r, LIR_MUL, sum.variant, factor);
    sum.offset = is_constant ? sum.offset * number : 0;
    if (is_constant) sum.rows *= number; // other factors come only in loops
    return sum;
}

// x + y or x - y, of which at most one has rows.
static AddressParts joined(LirRebuild *r, LirOp op, AddressParts x, AddressParts y) {
    uint64_t sign = op == LIR_ADD ? 1 : UINT64_MAX;
    x.invariant = combine(r, op, x.invariant, y.invariant);
    x.scale = combine(r, op, x.scale, y.scale);
    x.variant = combine(r, op, x.variant, y.variant);
    x.offset += sign * y.offset;
    x.rows += sign * y.rows;
    if (y.rows) x.stride = y.stride;
    return x;
}

static bool is_worth_parts(AddressParts sum) { return sum.scale || sum.offset || sum.rows; }

// `index * stride` as some rows after a first; else no rows. That takes a second product, which two rows do not repay.
// Nor do any, where an access can add a scaled index.
static AddressParts rows_of(LirRebuild *r, LirValue index, LirValue old_stride, int depth) {
    const Addresses *a = r->user;
    if (a->loop != NO_BLOCK || r->old->target->has_indexed_addresses || a->uses[old_stride].count <= 2)
        return (AddressParts){0};
    AddressParts row = sum_of(r, index, depth + 1);
    if (!row.offset || row.rows) return (AddressParts){0};
    LirValue stride = lir_mapped(r, old_stride);
    return (AddressParts){.variant = combine(r, LIR_MUL, row.variant, stride), .stride = stride, .rows = row.offset};
}

// A sum that is not worth its parts stands for a value that is best left whole.
static AddressParts take_apart(LirRebuild *r, const LirInst *inst, int depth) {
    const Addresses *a = r->user;
    if (!lir_same_type(inst->type, LIR_I64) || depth == MAX_DEPTH) return (AddressParts){0};
    if (inst->op == LIR_ADD || inst->op == LIR_SUB) {
        AddressParts x = sum_of(r, inst->args[0], depth + 1);
        AddressParts y = sum_of(r, inst->args[1], depth + 1);
        if (!is_worth_parts(x) && !is_worth_parts(y)) return (AddressParts){0};
        if (x.rows && y.rows) return (AddressParts){0};
        return joined(r, inst->op, x, y);
    }
    if (inst->op != LIR_MUL && inst->op != LIR_SHL) return (AddressParts){0};
    for (int side = 0; side < (inst->op == LIR_MUL ? 2 : 1); side++) {
        LirValue factor = inst->args[1 - side];
        bool is_constant = lir_inst(r->old, factor)->op == LIR_CONST;
        if (!is_constant && inst->op == LIR_MUL) {
            AddressParts in_rows = rows_of(r, inst->args[side], factor, depth);
            if (in_rows.rows) return in_rows;
        }
        bool is_invariant_factor = inst->op == LIR_MUL && lir_inst(r->old, factor)->block < a->loop;
        if (!is_constant && !is_invariant_factor) continue;
        AddressParts sum = sum_of(r, inst->args[side], depth + 1);
        if (is_constant ? is_worth_parts(sum) : sum.scale != 0) return product(r, sum, factor, inst->op == LIR_SHL);
    }
    return (AddressParts){0};
}

static AddressParts sum_of(LirRebuild *r, LirValue old, int depth) {
    Addresses *a = r->user;
    if (a->sums[old].block == r->builder.block + 1) return a->sums[old];
    const LirInst *inst = lir_inst(r->old, old);
    AddressParts sum = {0};
    if (a->loop != NO_BLOCK && old == a->loops[a->loop]->old.counter) {
        sum.scale = word(r, 1);
    } else if (!lir_constant_lane(r->old, old, 64, &sum.offset)) {
        sum = take_apart(r, inst, depth);
        bool is_invariant = inst->block < a->loop;
        if (!is_worth_parts(sum))
            sum = is_invariant ? (AddressParts){lir_mapped(r, old)} : (AddressParts){.variant = lir_mapped(r, old)};
    }
    sum.block = r->builder.block + 1;
    return a->sums[old] = sum;
}

// The pointer that a sum of invariants starts from.
static LirValue root_of(const LirFunction *fn, LirValue value) {
    for (int depth = 0; depth < 4 * MAX_DEPTH && word_inst(fn, value, LIR_ADD); depth++)
        value = lir_inst(fn, value)->args[0];
    return value;
}

// a - b. Rows are made by adding a stride to the row before, so this is mostly a multiple of it.
static LirValue distance(LirRebuild *r, LirValue a, LirValue b) {
    LirValue added[MAX_DEPTH], total = 0;
    int count = 0;
    for (LirValue rest = a; rest != b; count++) {
        const LirInst *add = word_inst(r->builder.fn, rest, LIR_ADD);
        if (!add || count == MAX_DEPTH) return combine(r, LIR_SUB, a, b);
        added[count] = add->args[1];
        rest = add->args[0];
    }
    while (count) total = combine(r, LIR_ADD, total, added[--count]);
    return total;
}

// invariant + start * scale. Where the invariant ends in an index that is scaled too, the indices are added first.
static LirValue first_address(LirRebuild *r, AddressParts sum, LirValue start) {
    const LirFunction *fn = r->builder.fn;
    const LirInst *add = word_inst(fn, sum.invariant, LIR_ADD);
    const LirInst *shift = add ? word_inst(fn, add->args[1], LIR_SHL) : NULL;
    uint64_t distance;
    bool is_scaled_alike =
        shift && lir_constant_lane(fn, shift->args[1], 64, &distance) && sum.scale == word(r, 1ULL << distance % 64);
    if (!is_scaled_alike) return combine(r, LIR_ADD, sum.invariant, combine(r, LIR_MUL, start, sum.scale));

    LirValue pointer = add->args[0];
    LirValue index = combine(r, LIR_ADD, shift->args[0], start);
    return combine(r, LIR_ADD, pointer, combine(r, LIR_MUL, index, sum.scale));
}

static AddressStream *stream_for(LirRebuild *r, int header, AddressParts sum) {
    LirFunction *fn = r->builder.fn;
    CountedLoop *loop = ((Addresses *)r->user)->loops[header];
    LirValue root = root_of(fn, sum.invariant);
    for (int i = 0; i < loop->stream_count; i++)
        if (loop->streams[i].root == root && loop->streams[i].scale == sum.scale) return &loop->streams[i];
    if (loop->stream_count == MAX_STREAMS) return NULL;
    LirEdge *entry = lir_incoming_edge(fn, header, 0);
    LirValue first = first_address(r, sum, entry->args.at[loop->old.counter_position]);
    array_push(fn->arena, &entry->args, first);
    loop->streams[loop->stream_count] =
        (AddressStream){root, sum.scale, sum.invariant, lir_new_param(fn, header, LIR_I64)};
    return &loop->streams[loop->stream_count++];
}

// A row with one access adds its distance in that instruction. Any other needs an addition, which may as well start
// from the row before.
static LirValue row_address(LirRebuild *r, CountedLoop *loop, AddressStream *stream, LirValue invariant,
                            bool has_one_access) {
    bool follows = stream->last_address && lir_inst(r->builder.fn, stream->last_address)->block == r->builder.block;
    if (follows && invariant == stream->last_invariant) return stream->last_address;
    if (invariant == stream->invariant) return stream->pointer;
    if (!follows || (has_one_access && loop->distance_count++ < MAX_DISTANCES)) {
        stream->last_address = stream->pointer;
        stream->last_invariant = stream->invariant;
    }
    stream->last_address = combine(r, LIR_ADD, stream->last_address, distance(r, invariant, stream->last_invariant));
    stream->last_invariant = invariant;
    return stream->last_address;
}

// Whether the instruction can add the counter itself, scaled by the size that it moves.
static bool can_index(LirRebuild *r, const LirInst *inst, AddressParts sum, bool has_one_access) {
    bool has_offset = inst->imm || sum.offset || inst->access.scaled_offset || sum.variant;
    bool is_narrow = inst->type.form == FORM_SCALABLE || (inst->type.form == FORM_SCALAR && has_one_access);
    return r->old->target->has_indexed_addresses && !has_offset && is_narrow && sum.scale == word(r, inst->access.size);
}

static LirValue reduced_address(LirRebuild *r, const LirInst *inst, uint64_t *offset) {
    Addresses *a = r->user;
    a->loop = r->old->blocks.at[inst->block].loop;
    if (a->loop != NO_BLOCK && (!a->loops[a->loop] || !lir_dominates(r->old, a->loop, inst->block))) a->loop = NO_BLOCK;
    AddressParts sum = sum_of(r, inst->args[0], 0);
    LirValue address = sum.invariant;
    if (sum.scale) {
        CountedLoop *loop = a->loops[a->loop];
        bool has_one_access = a->uses[inst->args[0]].count <= 2 && !inst->imm;
        bool wants_stream = address && !can_index(r, inst, sum, has_one_access);
        AddressStream *stream = wants_stream ? stream_for(r, a->loop, sum) : NULL;
        if (stream)
            address = row_address(r, loop, stream, address, has_one_access);
        else
            address = combine(r, LIR_ADD, address, combine(r, LIR_MUL, lir_mapped(r, loop->old.counter), sum.scale));
    }
    *offset = sum.offset;
    address = combine(r, LIR_ADD, address, sum.variant);
    if (sum.rows) address = combine(r, LIR_ADD, address, combine(r, LIR_MUL, sum.stride, word(r, sum.rows)));
    return address ? address : word(r, 0);
}

static void bump_pointers(LirRebuild *r) {
    LirFunction *fn = r->builder.fn;
    LirBlock *block = &fn->blocks.at[r->builder.block];
    for (LirEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++) {
        const CountedLoop *loop = edge->target <= r->builder.block ? ((Addresses *)r->user)->loops[edge->target] : NULL;
        for (int i = 0; loop && i < loop->stream_count; i++) {
            LirValue step = combine(r, LIR_MUL, lir_mapped(r, loop->old.step), loop->streams[i].scale);
            LirValue next = combine(r, LIR_ADD, loop->streams[i].pointer, step);
            array_push(fn->arena, &edge->args, next);
        }
    }
}

// `bound - counter` is at hand if the parameter after the counter starts as that, and goes down as the counter goes up.
static LirValue count_left(const LirRebuild *r, const LirInst *difference) {
    const LirFunction *fn = r->old;
    int header = lir_inst(fn, difference->args[1])->block;
    const CountedLoop *counted = header == NO_BLOCK ? NULL : ((Addresses *)r->user)->loops[header];
    if (!counted || counted->old.counter != difference->args[1]) return 0;
    const LirLoop *loop = &counted->old;
    int position = loop->counter_position + 1;
    if (position == fn->blocks.at[header].params.count) return 0;

    LirValue left = fn->blocks.at[header].params.at[position];
    LirValue bound = difference->args[0];
    const LirValue *starts = loop->entry->args.at;
    bool starts_so = lir_is_difference(fn, starts[position], bound, starts[loop->counter_position]);
    bool keeps_pace = lir_is_difference(fn, loop->back->args.at[position], left, loop->step);
    return starts_so && keeps_pace && lir_is_invariant(fn, loop, bound) ? left : 0;
}

// Such an instruction has no offset of its own, so that is added last.
static LirValue with_reduced_operands(LirRebuild *r, LirInst inst) {
    LirValue *args = NEW_ARRAY(r->old->arena, LirValue, inst.count);
    for (int i = 0; i < inst.count; i++) {
        args[i] = lir_mapped(r, inst.args[i]);
        if (!lir_same_type(lir_type(r->old, inst.args[i]), LIR_I64)) continue;
        uint64_t offset;
        LirValue base = reduced_address(r, &(LirInst){LIR_LOAD, LIR_ARGS(inst.args[i]), .block = inst.block}, &offset);
        args[i] = combine(r, LIR_ADD, base, word(r, offset));
    }
    inst.args = args;
    return lir_emit(&r->builder, inst);
}

static LirValue translate(LirRebuild *r, LirValue old) {
    LirInst inst = *lir_inst(r->old, old);
    if (inst.op == LIR_JUMP || inst.op == LIR_BRANCH) bump_pointers(r);
    LirValue left = word_inst(r->old, old, LIR_SUB) ? count_left(r, &inst) : 0;
    if (left) return lir_mapped(r, left);
    if (lir_op_is(inst.op, LIR_TAKES_ADDRESSES)) return with_reduced_operands(r, inst);
    if (inst.op != LIR_LOAD && inst.op != LIR_STORE) return lir_copy(r, old);
    uint64_t offset;
    LirValue args[3] = {reduced_address(r, &inst, &offset)};
    for (int i = 1; i < inst.count; i++) args[i] = lir_mapped(r, inst.args[i]);
    inst.args = args;
    inst.imm = (int64_t)((uint64_t)inst.imm + offset);
    return lir_emit(&r->builder, inst);
}

LirFunction *lir_reduce_addresses(const LirFunction *fn) {
    Addresses a = {NEW_ARRAY(fn->arena, AddressParts, fn->insts.count), lir_count_uses(fn),
                   NEW_ARRAY(fn->arena, CountedLoop *, fn->blocks.count)};
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count; b++) {
        if (!lir_find_loop(fn, b, &loop) || !loop.counter) continue;
        a.loops[b] = NEW(fn->arena, CountedLoop);
        a.loops[b]->old = loop;
    }
    return lir_rebuild(fn, translate, &a);
}
