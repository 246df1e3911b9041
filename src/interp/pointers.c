// The llvm ops that make pointers, move them, and turn them into numbers.
#include "dialect/function.h"
#include "dialect/memory.h"
#include "interp/memory.h"

// The bytes from one element of an array of this type to the next.
static int64_t stride_of(Machine *m, const Type *type) {
    if (is_llvm_array(type)) return dynamic_multiply(type->lanes, stride_of(m, type->element));
    require_runnable(m, type);
    return layout_of(m, type).size;
}

// The first index counts whole elements, and each further one the elements or lanes of the last.
static void run_getelementptr(Machine *m, const Op *op) {
    if (is_vector(result_type(op))) refuse(m, "cannot run on vectors of pointers");
    MixedList indices = getelementptr_indices(op);
    const Type *type = op_attr(op, "elem_type")->type;
    LaneValue address = *operand_lanes(m, op, 0);
    for (int i = 0; i < indices.constants.count; i++, type = type->element) {
        const Value *operand = mixed_operand(indices, i);
        int64_t index =
            operand ? sign_extend(lanes_of(m, operand)->bits, operand->type->width) : indices.constants.at[i];
        address = address_plus(address, (uint64_t)index * (uint64_t)stride_of(m, type));
        if (operand) add_doubts(&address, lanes_of(m, operand)->doubts);
    }
    *result_lanes(m, op) = address;
}

static void run_alloca(Machine *m, const Op *op) {
    const Type *element = op_attr(op, "elem_type")->type;
    int64_t count = (int64_t)decisive_bits(m, *operand_lanes(m, op, 0), "its count");
    int64_t size = dynamic_multiply(count, stride_of(m, element));
    int64_t alignment = guaranteed_alignment(op, element);
    *result_lanes(m, op) = (LaneValue){allocate(m, size < 0 ? INT64_MAX : size, alignment, ON_STACK)};
}

static void run_addressof(Machine *m, const Op *op) {
    const Op *target = symbol_lookup(m->symbols, op, op_attr(op, "global_name"));
    if (target->kind != LLVM_GLOBAL) refuse(m, "cannot run: the interpreter has addresses only of globals");
    *result_lanes(m, op) = global_view(m, target)->address;
}

static void run_ptrtoint(Machine *m, const Op *op) {
    for (int64_t i = lane_count(m, result_type(op)); i--;) {
        LaneValue pointer = operand_lanes(m, op, 0)[i], number = address_as_number(m, pointer);
        result_lanes(m, op)[i] =
            (LaneValue){zero_extend(number.bits, scalar_of(result_type(op))->width), number.doubts | pointer.doubts};
    }
}

static void run_inttoptr(Machine *m, const Op *op) {
    copy_value(m, result_lanes(m, op), operand_lanes(m, op, 0), result_type(op));
}

Meaning *pointer_meaning(OpKind kind) {
    switch (kind) {
    case LLVM_GETELEMENTPTR: return run_getelementptr;
    case LLVM_ALLOCA: return run_alloca;
    case LLVM_ADDRESSOF: return run_addressof;
    case LLVM_PTRTOINT: return run_ptrtoint;
    case LLVM_INTTOPTR: return run_inttoptr;
    default: return NULL;
    }
}
