// Which memory a generic address points into. An access that names its space is cheaper than a generic one.
//
//   a kernel's parameter, plus any number          ld.global
//   a stack slot, plus any number                  ld.local
//   what was loaded, or came from a call           ld
//
// An address that was cast from another space stays generic. A number that is no address counts as global, so that
// adding it to an address changes nothing.
#include "ptx/select/select.h"

// Only a bound on compile time: each round carries what is known around one more loop.
enum { MAX_ROUNDS = 8 };

static PtxOrigin join(PtxOrigin a, PtxOrigin b) { return a == b ? a : FROM_EITHER; }

// Arithmetic on numbers gives a number, and one address in the stack plus numbers stays in the stack.
static PtxOrigin origin_of_arithmetic(const PtxSelector *s, const LirInst *inst) {
    int from_stack = 0;
    for (int i = 0; i < inst->count; i++) {
        PtxOrigin origin = s->origins[inst->args[i]];
        if (origin == FROM_EITHER) return FROM_EITHER;
        from_stack += origin == FROM_STACK;
    }
    if (from_stack == 0) return FROM_GLOBAL;
    if (from_stack == 1 && inst->op == LIR_ADD) return FROM_STACK;
    return FROM_EITHER;
}

static PtxOrigin origin_of_result(const PtxSelector *s, const LirInst *inst) {
    if (!is_wide(inst->type)) return FROM_GLOBAL;
    switch (inst->op) {
    case LIR_SLOT:
    case LIR_ALLOCA: return FROM_STACK;
    case LIR_TO_GENERIC:
    case LIR_ATOMIC:
    case LIR_COMPARE_SWAP:
    case LIR_LOAD:
    case LIR_CALL:
    case LIR_ASM:
    case LIR_PURE_ASM:
    case LIR_LANES: return FROM_EITHER;
    case LIR_SELECT: return join(s->origins[inst->args[1]], s->origins[inst->args[2]]);
    default: return origin_of_arithmetic(s, inst);
    }
}

static PtxOrigin origin_on_edge(const PtxSelector *s, int block, int predecessor, int position) {
    return s->origins[lir_incoming_edge(s->old, block, predecessor)->args.at[position]];
}

static PtxOrigin origin_of_param(const PtxSelector *s, int block, int position, bool is_first_round) {
    if (block == 0) return s->old->symbol->is_kernel ? FROM_GLOBAL : FROM_EITHER;

    const LirBlock *target = &s->old->blocks.at[block];
    PtxOrigin origin = origin_on_edge(s, block, 0, position);
    for (int i = 1; i < target->predecessors.count; i++) {
        // The first round has not yet seen what a backward edge brings, and hopes that it is nothing new.
        bool is_backward = target->predecessors.at[i] >= block;
        if (is_backward && is_first_round) break;
        origin = join(origin, origin_on_edge(s, block, i, position));
    }
    return origin;
}

// Gives whether another round is needed.
static bool update_origins(PtxSelector *s, bool is_first_round) {
    bool has_changed = is_first_round;
    for (int b = 0; b < s->old->blocks.count; b++) {
        const LirBlock *block = &s->old->blocks.at[b];
        for (int i = 0; i < block->params.count; i++) {
            LirValue param = block->params.at[i];
            PtxOrigin origin = origin_of_param(s, b, i, is_first_round);
            has_changed |= s->origins[param] != origin;
            s->origins[param] = origin;
        }
        for (int i = 0; i < block->insts.count; i++) {
            LirValue value = block->insts.at[i];
            s->origins[value] = origin_of_result(s, old_inst(s, value));
        }
    }
    return has_changed;
}

static bool has_only_global_addresses(const LirFunction *fn) {
    for (LirValue value = 0; value < fn->insts.count; value++) {
        LirOp op = lir_inst(fn, value)->op;
        if (op == LIR_SLOT || op == LIR_ALLOCA || op == LIR_CALL || op == LIR_TO_GENERIC) return false;
        if (lir_is_assembly(op)) return false;
    }
    return fn->symbol->is_kernel;
}

void ptx_find_origins(PtxSelector *s) {
    s->origins = NEW_ARRAY(s->old->arena, uint8_t, s->old->insts.count);
    if (has_only_global_addresses(s->old)) return;
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (!update_origins(s, round == 0)) return;
    memset(s->origins, FROM_EITHER, (size_t)s->old->insts.count);
}

int ptx_space_of(const PtxSelector *s, const LirInst *access) {
    if (access->access.space != SPACE_GENERIC) return access->access.space;
    switch (s->origins[access->args[0]]) {
    case FROM_GLOBAL: return SPACE_GLOBAL;
    case FROM_STACK: return SPACE_LOCAL;
    default: return SPACE_GENERIC;
    }
}
