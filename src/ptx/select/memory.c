// Loads and stores. Lowering moves one register at a time; here neighbours that are aligned together become one access.
//
//   v2 = load [v1], aligned to 8         ld.global.v2.b32 {%r2, %r3}, [%rd1]
//   v3 = load [v1 + 4]
//
// Each old access is then a piece of a new one. Pieces join only if no other effect stands between them, so nothing is
// reordered.
#include "ptx/select/select.h"

// PTX has .v2 and .v4.
enum { MAX_PIECES = 4 };

// Whether `next` is the piece that lies `distance` pieces after `first`.
static bool continues(const LirInst *first, const LirInst *next, int distance) {
    if (next->op != first->op || next->args[0] != first->args[0]) return false;
    if (next->access.size != first->access.size || is_wide(next->type) != is_wide(first->type)) return false;

    // Two volatile accesses stay two, but the pieces of one may join.
    if (first->access.is_volatile && !next->access.continues_volatile) return false;
    if (!first->access.is_volatile && next->access.is_volatile) return false;

    uint64_t bytes_between = (uint64_t)next->imm - (uint64_t)first->imm;
    return bytes_between == (uint64_t)distance * first->access.size;
}

// Makes one access of as many of these effects, from the first on, as its alignment allows. Gives their number.
static int join_pieces(PtxSelector *s, const LirValue *effects, int available) {
    const LirInst *first = old_inst(s, effects[0]);
    if (first->op != LIR_LOAD && first->op != LIR_STORE) return 1;

    int aligned_together = first->access.alignment / first->access.size;
    int most = (int)min64(min64(available, MAX_PIECES), aligned_together);
    int count = 1;
    while (count < most && continues(first, old_inst(s, effects[count]), count)) count++;
    if (count == 3) count = 2;

    LirValue previous = 0;
    for (int i = 0; i < count; i++) {
        s->pieces[effects[i]] = (PtxPiece){previous, (uint8_t)i, (uint8_t)count};
        previous = effects[i];
    }
    return count;
}

static bool is_effect(const LirFunction *fn, LirValue value) {
    return lir_op_info(fn, lir_inst(fn, value)->op).flags & (LIR_READS | LIR_WRITES | LIR_FENCE);
}

void ptx_plan_accesses(PtxSelector *s) {
    const LirFunction *fn = s->old;
    s->pieces = NEW_ARRAY(fn->arena, PtxPiece, fn->insts.count);
    LirList effects = {0};
    for (int b = 0; b < fn->blocks.count; b++) {
        const LirList *insts = &fn->blocks.at[b].insts;
        effects.count = 0;
        for (int i = 0; i < insts->count; i++)
            if (is_effect(fn, insts->at[i])) array_push(fn->arena, &effects, insts->at[i]);

        int done = 0;
        while (done < effects.count) done += join_pieces(s, effects.at + done, effects.count - done);
    }
}

// The register that an access takes its address from. `inst` is a copy of the old access, and is given its space and
// the offset that is left.
static LirValue select_address(PtxSelector *s, LirInst *inst) {
    LirValue address = ptx_register(s, ptx_operand(s, inst, 0));
    inst->access.space = (uint8_t)ptx_space_of(s, inst);

    // A global address is its own generic one, but the stack's must be converted. What is converted must lie in the
    // stack, which is known only of a slot's start and of the whole address.
    bool is_local = inst->access.space == SPACE_LOCAL;
    bool may_lie_outside = is_local && inst->imm && old_inst(s, inst->args[0])->op != LIR_SLOT;
    bool offset_fits = inst->imm == (int32_t)inst->imm;
    if (may_lie_outside || !offset_fits) {
        LirValue offset = ptx_wide_word(s, (uint64_t)inst->imm);
        address = ptx_emit(s, (LirInst){LIR_ADD, LIR_I64, LIR_ARGS(address, offset)});
        inst->imm = 0;
    }
    if (is_local) address = ptx_emit(s, (LirInst){LIR_FROM_GENERIC, LIR_I64, LIR_ARGS(address), .imm = SPACE_LOCAL});
    return address;
}

// The access that starts at the piece `first`. `args` has its data after a free place for the address.
static LirValue emit_access(PtxSelector *s, LirValue first, LirValue *args, int count) {
    LirInst inst = *old_inst(s, first);
    inst.access.is_read_only = inst.op == LIR_LOAD && ptx_is_read_only(s, &inst);
    args[0] = select_address(s, &inst);
    if (inst.op == LIR_STORE) {
        if (inst.access.space == SPACE_CONSTANT)
            diag_fail(s->old->arena->diag, inst.loc, "constant memory cannot be written");
        inst.type = LIR_VOID;
    }
    inst.from = int_lane(8 * inst.access.size);
    inst.access.size *= s->pieces[first].count;
    inst.args = args;
    inst.count = (uint16_t)count;
    return ptx_emit(s, inst);
}

static LirValue first_piece(const PtxSelector *s, LirValue piece) {
    while (s->pieces[piece].position > 0) piece = s->pieces[piece].previous;
    return piece;
}

// A load happens at its first piece. The later ones only name its other registers.
static LirValue select_load(PtxSelector *s, LirValue old) {
    int position = s->pieces[old].position;
    if (position == 0) return emit_access(s, old, (LirValue[1]){0}, 1);

    LirValue load = lir_mapped(s->rebuild, first_piece(s, old));
    return ptx_emit(s, (LirInst){LIR_RESULT, lir_type(s->old, old), LIR_ARGS(load), .imm = position});
}

// A store happens at its last piece, when all of its data has been made.
static LirValue select_store(PtxSelector *s, LirValue old) {
    int count = s->pieces[old].count;
    if (s->pieces[old].position < count - 1) return 0;

    LirValue args[1 + MAX_PIECES];
    for (LirValue piece = old; piece; piece = s->pieces[piece].previous)
        args[1 + s->pieces[piece].position] = ptx_operand(s, old_inst(s, piece), 1);
    return emit_access(s, first_piece(s, old), args, 1 + count);
}

LirValue ptx_select_access(PtxSelector *s, LirValue old) {
    if (old_inst(s, old)->op == LIR_LOAD) return select_load(s, old);
    return select_store(s, old);
}

// Lowering steps around an atomic whose address lies in the stack. If it always does, the atomic is never reached.
LirValue ptx_select_atomic(PtxSelector *s, const LirInst *inst) {
    LirInst atomic = *inst;
    int space = ptx_space_of(s, inst);
    if (space != SPACE_LOCAL) atomic.access.space = (uint8_t)space;
    if (is_half(inst->type.lane)) return ptx_select_with_registers(s, &atomic, PTX_ATOMIC_ADD_HALF, 2);
    atomic.from = inst->type.lane;
    return ptx_select_with_registers(s, &atomic, inst->op, 1);
}

LirValue ptx_select_stack_test(PtxSelector *s, const LirInst *inst) {
    PtxOrigin origin = s->origins[inst->args[0]];
    if (origin != FROM_EITHER) return ptx_word(s, origin == FROM_STACK);
    LirValue address = ptx_register(s, ptx_operand(s, inst, 0));
    return ptx_condition(s, ptx_emit(s, (LirInst){LIR_IS_IN_STACK, PTX_PREDICATE, LIR_ARGS(address)}));
}
