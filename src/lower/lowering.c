// The walk over a block's ops, and the values that they have become.
#include "lower/lowering.h"

#include <stdio.h>

#include "dialect/llvm.h"
#include "dialect/nvgpu.h"
#include "lower/attributes.h"
#include "lower/products/product.h"
#include "lower/values/masks.h"
#include "lower/values/spread.h"
#include "lower/values/whole_rows.h"
#include "text/spelling.h"

// Why values of a type cannot be compiled, or NULL.
static const char *obstacle(const Lowering *l, const Type *type) {
    int64_t strides[MAX_RANK], offset;
    switch (type->kind) {
    case TYPE_INTEGER: return has_bits(type) ? NULL : "integers must have 1 to 64 bits";
    case TYPE_FLOAT:
        return type->format == FLOAT_OTHER ? "floats must be f16, bf16, f32 or f64, or have 8 bits or fewer" : NULL;
    case TYPE_INDEX:
    case TYPE_POINTER:
    case TYPE_FUNCTION: return NULL;
    case TYPE_VECTOR:
        if (type->lanes == DYNAMIC || type->lanes > MAX_LOWERED_LANES) return "a vector may have at most 65536 lanes";
        if (type->scalable && !l->target->has_scalable) return "the target has no scalable vectors";
        if (type->scalable && !is_power_of_two(type->scalable)) return "no register has two scalable dimensions";
        return obstacle(l, type->element);
    case TYPE_MEMREF:
        if (type->rank != UNRANKED && !memref_strides(type, strides, &offset))
            return "a memref's layout must be strided";
        return type->element->kind == TYPE_MEMREF ? "a memref cannot hold memrefs" : obstacle(l, type->element);
    case TYPE_TENSOR: return "tensors must be bufferized first";
    default: return is_async_token(type) ? NULL : "the type has no form in registers";
    }
}

void require_compilable(Lowering *l, const Type *type) {
    const char *why = obstacle(l, type);
    if (why) lower_fail(l, "cannot be compiled with %s: %s", type_text(l->ctx, type), why);
}

void require_gpu(Lowering *l) {
    if (!l->target->has_kernels)
        lower_fail(l, "cannot be compiled for %s: it needs a GPU, and --emit=ptx", l->target->name);
}

void lower_remark(Lowering *l, const char *format, ...) {
    if (!l->ctx->diag.wants_remarks || l->rehearsal) return;
    char message[512];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    Text placed = arena_printf(l->arena, "%u %s", l->op->loc, message);
    if (table_find_named(&l->remarks, hash_text(placed), placed)) return;
    Text *kept = NEW(&l->ctx->arena, Text);
    *kept = arena_text(&l->ctx->arena, placed);
    table_add(&l->ctx->arena, &l->remarks, hash_text(placed), kept);
    diag_report(&l->ctx->diag, SEVERITY_REMARK, l->op->loc, "'%.*s' %s", TEXT_ARG(op_name(l->op)), message);
}

// It is made once, at the entry, so that sums in any two blocks can be compared.
LirValue scaled(Lowering *l, int64_t count, bool is_scalable) {
    if (!is_scalable) return word(l, count);
    if (!l->vscale) {
        int block = l->builder.block;
        l->builder.block = 0;
        l->vscale = emit(l, (LirInst){LIR_VSCALE, LIR_I64});
        l->builder.block = block;
    }
    return word_times(l, l->vscale, count);
}

void bind_value(Lowering *l, Value *value, Val val) {
    val.type = value->type;
    value->number = l->values.count;
    array_push(l->arena, &l->values, (Binding){val, .block = l->builder.block});
}

Val val_of(Lowering *l, const Value *value) {
    const Binding *binding = &l->values.at[value->number];
    return binding->spread && value->type->scalable ? spread_out(l, *binding->spread, value->type) : binding->val;
}

bool set_result(Lowering *l, Val val) {
    val.type = result_type(l);
    if (l->stand_ins)
        l->stand_ins->result = val;
    else
        bind_value(l, op_result(l->op, 0), val);
    return true;
}

void bind_results(Lowering *l, const Op *op, Vals vals) {
    for (int i = 0; i < op->result_count; i++) bind_value(l, op_result(op, i), vals.at[i]);
}

Val named_operand(Lowering *l, const char *name) {
    const Value *value = op_value(l->op, name);
    return value ? val_of(l, value) : NO_VAL;
}

Vals vals_of(Lowering *l, Uses uses) {
    Val *vals = arena_take(l->arena, (size_t)uses.count * sizeof *vals);
    for (int i = 0; i < uses.count; i++) vals[i] = val_of(l, uses.at[i].value);
    return (Vals){vals, uses.count};
}

void begin_op(Lowering *l, const Op *op) {
    l->op = op;
    l->builder.loc = op->loc;
    l->may_fuse = l->may_reorder = false;
    l->temporaries_taken = 0;
    if (op->discardable) check_attributes(l, op);
}

static void lower_by_kind(Lowering *l) {
    static LowerOp *const groups[] = {
        lower_move,   lower_elementwise, lower_arm,       lower_memory_op,   lower_structured,     lower_view,
        lower_affine, lower_mask,        lower_reduction, lower_contraction, lower_buffer,         lower_call,
        lower_output, lower_gpu,         lower_math,      lower_pointer_op,  lower_saturating_sum, lower_assume,
        lower_atomic, lower_assembly,    lower_scan};
    int kind = op_meaning(l->op);
    for (int i = 0; i < COUNT_OF(groups); i++)
        if (groups[i](l, kind)) return;
    if (kind == GPU_LAUNCH) lower_fail(l, "cannot be compiled: " OUTLINING_ADVICE);
    lower_fail(l, "cannot be compiled: it is only read and printed");
}

static void lower_op(Lowering *l, const Op *op) {
    op_prefetch_later(op);
    begin_op(l, op);
    if (op->kind == UNREGISTERED_OP) lower_fail(l, "cannot be compiled: its meaning is not known");
    for (int i = 0; i < op->result_count; i++) require_compilable(l, op->results[i].type);
    if (op->kind == ARITH_SELECT && lower_needless_select(l)) return;
    if (op->kind == ARITH_ADDI && lower_as_regrouped_sum(l)) return;
    if (!lower_on_cores(l, lower_by_kind) && !lower_on_whole_rows(l, lower_by_kind)) lower_by_kind(l);
}

void lower_ops(Lowering *l, const Block *block) {
    const LirAssumption *outside = l->builder.assumed; // what the block's ops assume ends with it
    for (const Op *op = block->first; op != block->last; op = op->next) lower_op(l, op);
    l->builder.assumed = outside;
}
