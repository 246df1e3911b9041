// Loads and stores: which space a generic address lies in, and which neighbouring pieces move as one access.
#include "ptx/select/select.h"

// Nothing casts from other spaces, so a generic address that no call gave points into global memory or the stack.
// A number that is no address counts as global, so that adding it to an address changes nothing.
typedef enum { FROM_GLOBAL, FROM_STACK, FROM_EITHER } Origin;

static Origin join(Origin a, Origin b) { return a == b ? a : FROM_EITHER; }

static Origin result_origin(const Selector *s, const LirInst *inst) {
    if (!is_wide(inst->type)) return FROM_GLOBAL;
    if (inst->op == LIR_SLOT || inst->op == LIR_ALLOCA) return FROM_STACK;
    if (inst->op == LIR_LOAD || inst->op == LIR_CALL || inst->op == LIR_LANES) return FROM_EITHER;
    if (inst->op == LIR_SELECT) return join(s->origins[inst->args[1]], s->origins[inst->args[2]]);
    int sum = 0;
    for (int i = 0; i < inst->count; i++) sum += s->origins[inst->args[i]];
    return sum == FROM_GLOBAL || (sum == FROM_STACK && inst->op == LIR_ADD) ? (Origin)sum : FROM_EITHER;
}

// The first round hopes that backward edges bring nothing new.
static Origin param_origin(const Selector *s, int block, int index, bool is_first_round) {
    if (!block) return s->old->symbol->is_kernel ? FROM_GLOBAL : FROM_EITHER;
    const LirBlock *to = &s->old->blocks.at[block];
    Origin origin = s->origins[lir_incoming_edge(s->old, block, 0)->args.at[index]];
    for (int i = 1; i < to->predecessors.count && (to->predecessors.at[i] < block || !is_first_round); i++)
        origin = join(origin, s->origins[lir_incoming_edge(s->old, block, i)->args.at[index]]);
    return origin;
}

static bool update_origins(Selector *s, bool is_first_round) {
    bool changed = is_first_round;
    for (int b = 0; b < s->old->blocks.count; b++) {
        const LirBlock *block = &s->old->blocks.at[b];
        for (int i = 0; i < block->params.count; i++) {
            Origin origin = param_origin(s, b, i, is_first_round);
            changed |= s->origins[block->params.at[i]] != origin;
            s->origins[block->params.at[i]] = origin;
        }
        for (int i = 0; i < block->insts.count; i++)
            s->origins[block->insts.at[i]] = result_origin(s, old_inst(s, block->insts.at[i]));
    }
    return changed;
}

static bool has_only_global_addresses(const LirFunction *fn) {
    for (const LirInst *inst = fn->insts.at; inst < fn->insts.at + fn->insts.count; inst++)
        if (inst->op == LIR_SLOT || inst->op == LIR_ALLOCA || inst->op == LIR_CALL) return false;
    return fn->symbol->is_kernel;
}

// Few rounds are needed in practice; the limit keeps the time linear.
static void find_origins(Selector *s) {
    enum { MAX_ROUNDS = 8 };
    s->origins = NEW_ARRAY(s->old->arena, uint8_t, s->old->insts.count);
    if (has_only_global_addresses(s->old)) return;
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (!update_origins(s, !round)) return;
    memset(s->origins, FROM_EITHER, (size_t)s->old->insts.count);
}

// Whether `next` is the piece that lies `distance` pieces after `first`.
static bool continues(const LirInst *first, const LirInst *next, int distance) {
    bool may_join = first->access.is_volatile ? next->access.continues_volatile : !next->access.is_volatile;
    return next->op == first->op && next->args[0] == first->args[0] && may_join &&
           next->access.size == first->access.size && is_wide(next->type) == is_wide(first->type) &&
           (uint64_t)next->imm - (uint64_t)first->imm == (uint64_t)distance * first->access.size;
}

// Makes one access of as many of these effects, from the first on, as its alignment allows, and returns their number.
static int merge_pieces(Selector *s, const LirValue *effects, int available) {
    const LirInst *first = old_inst(s, effects[0]);
    if (first->op != LIR_LOAD && first->op != LIR_STORE) return 1;
    int most = (int)min64(min64(available, 4), first->access.alignment / first->access.size);
    int count = 1;
    while (count < most && continues(first, old_inst(s, effects[count]), count)) count++;
    if (count == 3) count = 2;
    for (int i = 0; i < count; i++) s->pieces[effects[i]] = (Piece){i ? effects[i - 1] : 0, (uint8_t)i, (uint8_t)count};
    return count;
}

// Pieces merge only if no other effect stands between them, so nothing is reordered.
void ptx_plan_accesses(Selector *s) {
    const LirFunction *fn = s->old;
    find_origins(s);
    s->pieces = NEW_ARRAY(fn->arena, Piece, fn->insts.count);
    LirList effects = {0};
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        effects.count = 0;
        for (int i = 0; i < block->insts.count; i++)
            if (lir_op_info(fn, old_inst(s, block->insts.at[i])->op).flags & (LIR_READS | LIR_WRITES | LIR_FENCE))
                array_push(fn->arena, &effects, block->insts.at[i]);
        for (int i = 0; i < effects.count;) i += merge_pieces(s, effects.at + i, effects.count - i);
    }
}

// The access that starts at the piece `first`. `args` has its data after a free place for the address.
static LirValue emit_access(Selector *s, LirValue first, LirValue *args, int count) {
    LirInst inst = *old_inst(s, first);
    Origin origin = s->origins[inst.args[0]];
    args[0] = ptx_register(s, ptx_operand(s, &inst, 0));
    if (inst.access.space == SPACE_GENERIC && origin != FROM_EITHER)
        inst.access.space = origin == FROM_STACK ? SPACE_LOCAL : SPACE_GLOBAL;
    // Only the stack needs converting, as a global address is its own generic one. What is converted must lie in it.
    bool is_local = inst.access.space == SPACE_LOCAL;
    if (inst.imm != (int32_t)inst.imm || (inst.imm && is_local && old_inst(s, inst.args[0])->op != LIR_SLOT)) {
        LirValue offset = lir_constant(&s->rebuild->builder, LIR_I64, (uint64_t)inst.imm);
        args[0] = ptx_emit(s, (LirInst){LIR_ADD, LIR_I64, LIR_ARGS(args[0], offset)});
        inst.imm = 0;
    }
    if (is_local) args[0] = ptx_emit(s, (LirInst){PTX_TO_LOCAL, LIR_I64, LIR_ARGS(args[0])});
    if (inst.op == LIR_STORE && inst.access.space == SPACE_CONSTANT)
        diag_fail(s->old->arena->diag, inst.loc, "constant memory cannot be written");
    if (inst.op == LIR_STORE) inst.type = LIR_VOID;
    inst.from = int_lane(8 * inst.access.size);
    inst.access.size *= s->pieces[first].count;
    inst.args = args;
    inst.count = (uint16_t)count;
    return ptx_emit(s, inst);
}

// A load happens at its first piece, and a store at its last.
LirValue ptx_select_access(Selector *s, LirValue old) {
    Piece piece = s->pieces[old];
    const LirInst *inst = old_inst(s, old);
    if (inst->op == LIR_STORE && piece.position + 1 < piece.count) return 0;
    LirValue args[1 + 4], first = old;
    for (int i = piece.position;; i--, first = s->pieces[first].previous) {
        if (inst->op == LIR_STORE) args[1 + i] = ptx_operand(s, old_inst(s, first), 1);
        if (!i) break;
    }
    if (inst->op == LIR_STORE) return emit_access(s, first, args, 1 + piece.count);
    if (old == first) return emit_access(s, first, args, 1);
    return ptx_emit(s,
                    (LirInst){PTX_LOADED, inst->type, LIR_ARGS(lir_mapped(s->rebuild, first)), .imm = piece.position});
}
