// A function's body as text. Each value has a virtual register of its own, as ptxas allocates the real ones:
//
//   {
//       .reg .b32 %r<2>;                       the registers and the stack
//       ld.param.b32 %r0, [$param0];           the parameters that are used
//       add.s32 %r1, %r0, 1;                   the blocks, in order
//       ...
//   }
#include "ptx/emit/body.h"

#include <inttypes.h>

// Smaller numbers are mostly counts and offsets, and larger ones masks, which read better in hex.
enum { DECIMAL_LIMIT = 10000 };

static const struct {
    const char *prefix, *type;
} files[REGISTER_FILE_COUNT] = {
    [PREDICATE_FILE] = {"%p", ".pred"},
    [WORD_FILE] = {"%r", ".b32"},
    [WIDE_FILE] = {"%rd", ".b64"},
};

static PtxRegisterFile file_of(LirType type) {
    if (type.form == FORM_PREDICATE) return PREDICATE_FILE;
    return is_wide(type) ? WIDE_FILE : WORD_FILE;
}

static void give_registers(PtxPrinter *p, LirValue value, int count) {
    int *taken = &p->register_counts[file_of(lir_type(p->fn, value))];
    p->registers[value] = *taken;
    *taken += count;
}

static void number_result(PtxPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    int op = ptx_op(inst);
    if (op == PTX_SPLAT_LOW || op == PTX_SPLAT_HIGH || op == PTX_ATOMIC_ADD_HALF) p->needs_half = true;
    if (op == LIR_SLOT) p->uses_slot[inst->imm] = true;

    if (op == LIR_RESULT)
        p->registers[value] = p->registers[inst->args[0]] + (int)inst->imm;
    else
        give_registers(p, value, ptx_result_count(inst));
}

static void number_registers(PtxPrinter *p) {
    for (int b = 0; b < p->fn->blocks.count; b++) {
        const LirBlock *block = &p->fn->blocks.at[b];
        int spares = b > 0; // no edge leads to the entry
        for (int i = 0; i < block->params.count; i++) {
            LirValue param = block->params.at[i];
            if (p->sharing[param].owner)
                p->registers[param] = p->registers[p->sharing[param].owner];
            else
                give_registers(p, param, 1 + spares);
        }
        for (int i = 0; i < block->insts.count; i++) number_result(p, block->insts.at[i]);
    }
}

static void note_uses(PtxPrinter *p, const LirValue *values, int count, int block) {
    for (int i = 0; i < count; i++) p->used_until[values[i]] = block + 1;
}

static void find_last_uses(PtxPrinter *p) {
    for (int b = 0; b < p->fn->blocks.count; b++) {
        const LirBlock *block = &p->fn->blocks.at[b];
        for (int i = 0; i < block->insts.count; i++) {
            const LirInst *user = lir_inst(p->fn, block->insts.at[i]);
            note_uses(p, user->args, user->count, b);
        }
        const LirInst *exit = lir_inst(p->fn, block->exit);
        note_uses(p, exit->args, exit->count, b);
        for (int e = 0; e < block->edge_count; e++)
            note_uses(p, block->edges[e].args.at, block->edges[e].args.count, b);
    }
}

void ptx_print_register(const PtxPrinter *p, LirValue value, int index) {
    put_string(p->out, files[file_of(lir_type(p->fn, value))].prefix);
    put_int(p->out, p->registers[value] + index);
}

void ptx_print_value(const PtxPrinter *p, LirValue value, LirLane lane) {
    const LirInst *inst = lir_inst(p->fn, value);
    if (!is_immediate(inst)) {
        ptx_print_register(p, value, 0);
        return;
    }

    int width = is_wide(inst->type) ? 64 : 32;
    uint64_t bits = zero_extend((uint64_t)inst->imm, width);
    int64_t number = sign_extend(bits, width);
    if (lane == LANE_F32)
        put_format(p->out, "0f%08" PRIX64, bits);
    else if (lane == LANE_F64)
        put_format(p->out, "0d%016" PRIX64, bits);
    else if (number > -DECIMAL_LIMIT && number < DECIMAL_LIMIT)
        put_int(p->out, number);
    else
        put_format(p->out, "0x%" PRIX64, bits);
}

static void declare_registers(const PtxPrinter *p) {
    for (int i = 0; i < REGISTER_FILE_COUNT; i++) {
        int count = p->register_counts[i];
        if (count) put_format(p->out, "    .reg %s %s<%d>;\n", files[i].type, files[i].prefix, count);
    }
    if (p->needs_half) put_string(p->out, "    .reg .b16 %half;\n");
}

static void declare_slots(const PtxPrinter *p) {
    for (int i = 0; i < p->fn->slots.count; i++) {
        if (!p->uses_slot[i]) continue;
        LirSlot slot = p->fn->slots.at[i];
        int64_t size = max64(slot.size, 1); // PTX has no empty arrays
        put_format(p->out, "    .local .align %" PRId64 " .b8 $slot%d[%" PRId64 "];\n", slot.alignment, i, size);
    }
}

static void load_params(const PtxPrinter *p) {
    const LirSymbol *symbol = p->fn->symbol;
    const LirList *params = &p->fn->blocks.at[0].params;
    for (int i = 0; i < params->count; i++) {
        bool is_used = p->used_until[params->at[i]];
        if (!is_used) continue;
        put_format(p->out, "    ld.param.b%d ", ptx_param_bits(symbol->parameters.at[i].type, symbol->is_kernel));
        ptx_print_register(p, params->at[i], 0);
        put_format(p->out, ", [$param%d];\n", i);
    }
}

static void print_line_number(PtxPrinter *p, LirValue value) {
    Loc loc = lir_inst(p->fn, value)->loc;
    if (!p->lines || loc == p->last_loc || loc == NO_LOC) return;
    p->last_loc = loc;
    DebugLine at = diag_debug_line(p->lines, loc);
    put_format(p->out, "    .loc %d %d %d\n", at.file, at.line, at.column);
}

static void print_block(PtxPrinter *p, int number) {
    const LirBlock *block = &p->fn->blocks.at[number];
    p->guard = ptx_guard_of(p->fn, number);
    bool is_branched_to = number > 0 && !p->guard && !ptx_guard_of(p->fn, number - 1);
    if (is_branched_to) put_format(p->out, "$block%d:\n", number);
    for (int i = 0; i < block->insts.count; i++) {
        LirValue value = block->insts.at[i];
        bool only_names_register = ptx_op(lir_inst(p->fn, value)) == LIR_RESULT;
        if (only_names_register) continue;
        print_line_number(p, value);
        ptx_print_instruction(p, value);
    }
    print_line_number(p, block->exit);
    ptx_print_exit(p, number);
}

void ptx_print_body(Buffer *out, const LirFunction *fn, Diag *lines) {
    PtxPrinter p = {.out = out, .fn = fn, .lines = lines, .last_loc = NO_LOC};
    p.registers = NEW_ARRAY(fn->arena, int, fn->insts.count);
    p.used_until = NEW_ARRAY(fn->arena, int, fn->insts.count);
    p.sharing = NEW_ARRAY(fn->arena, PtxSharing, fn->insts.count);
    p.uses_slot = NEW_ARRAY(fn->arena, bool, fn->slots.count);
    find_last_uses(&p);
    ptx_share_registers(&p);
    number_registers(&p);

    put_string(out, "\n{\n");
    declare_registers(&p);
    declare_slots(&p);
    load_params(&p);
    for (int b = 0; b < fn->blocks.count; b++) print_block(&p, b);
    put_string(out, "}\n");
}
