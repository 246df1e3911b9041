// The low IR as text, for people to read. A constant is written where it is used.
#include <inttypes.h>

#include "lir/assembly.h"
#include "lir/builder.h"

static const char lane_names[][5] = {"i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64"};

static void print_type(Buffer *out, LirType type) {
    static const char forms[][3] = {[FORM_VECTOR] = "v.", [FORM_SCALABLE] = "z.", [FORM_PREDICATE] = "p."};
    put_format(out, ":%s%s", forms[type.form], lane_names[type.lane]);
}

static void print_value(const LirFunction *fn, Buffer *out, LirValue value) {
    const LirInst *inst = lir_inst(fn, value);
    if (inst->op == LIR_UNDEF)
        put_string(out, "undef");
    else if (inst->op != LIR_CONST)
        put_format(out, "%%%d", value);
    else if (lir_is_int_scalar(inst->type))
        put_int(out, sign_extend((uint64_t)inst->imm, lane_bits(inst->type.lane)));
    else if (inst->high)
        put_format(out, "0x%" PRIx64 "%016" PRIx64, inst->high, (uint64_t)inst->imm);
    else
        put_format(out, "0x%" PRIx64, (uint64_t)inst->imm);
}

static void print_values(const LirFunction *fn, Buffer *out, const LirValue *values, int count, bool with_types) {
    for (int i = 0; i < count; i++) {
        if (i) put_string(out, ", ");
        print_value(fn, out, values[i]);
        if (with_types) print_type(out, lir_type(fn, values[i]));
    }
}

// Operands are letters here: [a0 b0 a1 b1 _ _]
static void print_picks(const LirFunction *fn, Buffer *out, const LirInst *inst) {
    for (int i = 0; i < lir_pick_count(fn, inst); i++) {
        LirPick pick = inst->picks[i];
        put_string(out, i ? " " : " [");
        if (pick.source == PICK_UNDEFINED)
            put_char(out, '_');
        else
            put_format(out, "%c%d", 'a' + pick.source, pick.at);
    }
    put_char(out, ']');
}

static void print_access(Buffer *out, LirAccess access) {
    put_format(out, " size %d align %d object %d", access.size, access.alignment, access.object);
    if (access.scaled_offset) put_format(out, " plus %d*vscale", access.scaled_offset);
    if (access.space) put_format(out, " space %d", access.space);
    if (access.is_volatile) put_string(out, " volatile");
}

// Its start is enough to know it by.
static void print_assembly(Buffer *out, const LirAssembly *assembly) {
    put_format(out, " \"%.*s...\"", TEXT_ARG(assembly->pieces.at[0].text));
}

static void print_inst(const LirFunction *fn, Buffer *out, LirValue value) {
    const LirInst *inst = lir_inst(fn, value);
    LirOpInfo info = lir_op_info(fn, inst->op);
    put_string(out, "  ");
    if (inst->type.form != FORM_NONE) {
        print_value(fn, out, value);
        print_type(out, inst->type);
        put_string(out, " = ");
    }
    put_format(out, inst->count ? "%s " : "%s", info.name);
    print_values(fn, out, inst->args, inst->count, false);
    if (inst->imm) put_format(out, " #%" PRId64, inst->imm);
    if (inst->from) put_format(out, " from %s", lane_names[inst->from]);
    if (inst->may_fuse) put_string(out, " may_fuse");
    if (inst->may_reorder) put_string(out, " may_reorder");
    if (inst->ignores_zero_signs) put_string(out, " ignores_zero_signs");

    if (info.flags & LIR_HAS_PICKS)
        print_picks(fn, out, inst);
    else if (info.flags & LIR_HAS_ASSEMBLY)
        print_assembly(out, inst->assembly);
    else if (info.flags & LIR_HAS_SYMBOL && inst->symbol)
        put_format(out, " @%.*s", TEXT_ARG(inst->symbol->name));
    else if (info.flags & (LIR_READS | LIR_WRITES) && !(info.flags & LIR_FENCE))
        print_access(out, inst->access);
    else if (inst->op == LIR_SAME && inst->promise)
        put_format(out, " from %" PRId64 " to %" PRId64, inst->promise->low, inst->promise->high);
    else if (inst->high)
        put_format(out, " #%" PRIu64, inst->high);
}

void lir_print(const LirFunction *fn, Buffer *out) {
    put_format(out, "function @%.*s\n", TEXT_ARG(fn->symbol->name));
    for (int i = 0; i < fn->slots.count; i++) {
        LirSlot slot = fn->slots.at[i];
        put_format(out, "slot #%d: %" PRId64 "%s bytes\n", i, slot.size, slot.is_scalable ? "*vscale" : "");
    }
    for (int b = 0; b < fn->blocks.count; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        put_format(out, "^%d(", b);
        print_values(fn, out, block->params.at, block->params.count, true);
        put_string(out, "):\n");
        for (int i = 0; i < block->insts.count; i++) {
            print_inst(fn, out, block->insts.at[i]);
            put_char(out, '\n');
        }
        print_inst(fn, out, block->exit);
        for (int e = 0; e < block->edge_count; e++) {
            put_format(out, " ^%d(", block->edges[e].target);
            print_values(fn, out, block->edges[e].args.at, block->edges[e].args.count, false);
            put_char(out, ')');
        }
        put_char(out, '\n');
    }
}
