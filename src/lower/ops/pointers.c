// The llvm ops that make pointers or turn them into numbers, and the scope of the stack.
#include "dialect/function.h"
#include "lower/memory/memref.h"
#include "lower/symbols.h"
#include "lower/values/compute.h"

static Val pointer_to(Lowering *l, LirValue address, int object) {
    Val pointer = val_of_register(l, result_type(l), address);
    pointer.object = object;
    return pointer;
}

static Val address_of_symbol(Lowering *l) {
    const Op *target = symbol_lookup(&l->symbols, l->op, op_attr(l->op, "global_name"));
    if (target->kind == LLVM_GLOBAL) {
        const LirSymbol *symbol = symbol_of_global(l, target);
        return pointer_to(l, address_of(l, symbol), object_of_symbol(symbol));
    }
    if (target->kind != LLVM_FUNC) lower_fail(l, "cannot be compiled: the meaning of what it refers to is not known");
    return function_value(l, target);
}

// The memory lasts until the function returns. So only an op that runs once can have a slot of the frame.
static Val stack_pointer_to(Lowering *l, const Type *element) {
    enum { STACK_ALIGNMENT = 16, LARGEST_SLOT = 1 << 30 };
    if (space_of(l, result_type(l)) != SPACE_GENERIC)
        lower_fail(l, "cannot be compiled: the stack is not in that memory space");
    if (op_attr(l->op, "inalloca")) lower_fail(l, "cannot be compiled: inalloca is not supported");
    int64_t alignment = max64(wanted_alignment(l, op_attr(l->op, "alignment")), buffer_alignment(element));
    alignment = max64(alignment, STACK_ALIGNMENT);
    LirValue count = word_of(l, operand(l, 0), EXTEND_ZERO);
    LirValue bytes = word_mul(l, count, stride_of_element(l, element));

    int64_t size;
    const Op *parent = op_parent(l->op);
    bool runs_once = is_function(parent) && l->op->block == op_body(parent, 0);
    if (runs_once && is_known(l, bytes, &size) && size >= 0 && size <= LARGEST_SLOT) {
        Address slot = new_slot(l, size, alignment, false);
        return pointer_to(l, pointer_of(l, slot), slot.object);
    }
    LirValue address =
        emit(l, (LirInst){LIR_ALLOCA, LIR_I64, LIR_ARGS(bytes), .imm = alignment, .outlives_trip = true});
    return pointer_to(l, address, new_object(l));
}

LirValue stride_of_element(Lowering *l, const Type *type) {
    if (is_llvm_array(type)) return word_times(l, stride_of_element(l, type->element), type->lanes);
    require_compilable(l, type);
    return bytes_in_memory(l, type);
}

static Val pointer_from_number(Lowering *l, Val number) {
    Val pointer = retyped(l, resized(l, number, with_ints(l, number.type, 64), EXTEND_ZERO), result_type(l));
    pointer.object = ANY_OBJECT;
    return pointer;
}

static void find_growth_of_stack(void *found, Op *op) {
    *(bool *)found |= op->kind == LLVM_ALLOCA || (op->kind == MEMREF_ALLOCA && op->operand_count);
}

// A buffer of static size has a slot of the frame, which need not be given back.
static void alloca_scope(Lowering *l, const Op *op) {
    bool grows_stack = false;
    op_walk((Op *)op, find_growth_of_stack, &grows_stack);
    LirValue top = grows_stack ? emit(l, (LirInst){LIR_STACK_POINTER, LIR_I64}) : 0;
    const Block *body = op_body(op, 0);
    lower_ops(l, body);
    bind_results(l, op, vals_of(l, op_all_operands(body->last)));
    if (grows_stack) emit(l, (LirInst){LIR_RESTORE_STACK, LIR_ARGS(top)});
}

bool lower_pointer_op(Lowering *l, int kind) {
    switch (kind) {
    case LLVM_ADDRESSOF: return set_result(l, address_of_symbol(l));
    case LLVM_ALLOCA: return set_result(l, stack_pointer_to(l, op_attr(l->op, "elem_type")->type));
    case LLVM_INTTOPTR: return set_result(l, pointer_from_number(l, operand(l, 0)));
    case LLVM_PTRTOINT: return set_result(l, resized(l, bits_of(l, operand(l, 0)), result_type(l), EXTEND_ZERO));
    case MEMREF_ALLOCA_SCOPE: alloca_scope(l, l->op); return true;
    default: return false;
    }
}
