#include "lower/flow/passing.h"

#include "dialect/function.h"
#include "lower/memory/memref.h"
#include "lower/values/compute.h"
#include "text/spelling.h"

// In a C interface a memref is always its descriptor.
static bool has_bare_pointers(const Lowering *l, CallSignature signature) {
    if (signature.is_c_interface) return false;
    return l->options->bare_pointers || (signature.op && function_has_bare_pointers(signature.op));
}

Passing passing(const Lowering *l, CallSignature signature, const Type *type) {
    return passing_of(l->target, has_bare_pointers(l, signature), type);
}

bool is_behind_pointer(const Lowering *l, CallSignature signature, const Type *type) {
    if (signature.is_c_interface && type->kind == TYPE_MEMREF) return true;
    return passing(l, signature, type) == PASS_BY_POINTER;
}

int result_pointer_count(const Lowering *l, CallSignature signature) {
    if (!returns_through_pointers(l->target, has_bare_pointers(l, signature), signature.type)) return 0;
    return signature.is_c_interface ? 1 : signature.type->results.count;
}

bool is_marked(Port port, const char *attribute) {
    if (!port.op) return false;
    if (port.is_result) return function_result_attr(port.op, port.position, attribute);
    return function_argument_attr(port.op, port.position, attribute);
}

// In a register

// A bare pointer travels as an index does, and a vector of 64 bits as an f64.
static const Type *travelling_type(Lowering *l, const Type *type) {
    if (type->kind == TYPE_MEMREF) return l->index;
    bool is_half_register = is_vector(type) && !type->scalable && dense_bytes(type) == 8;
    return is_half_register ? float_type(l->ctx, FLOAT_F64) : type;
}

LirParameter parameter_for(Lowering *l, const Type *type) {
    const Type *travelling = travelling_type(l, type);
    if (!is_vector(travelling)) return (LirParameter){LIR_TYPE(FORM_SCALAR, lane_of(travelling))};

    // LLVM widens integers to fill a scalable register, but leaves floats narrow, and so packs them on the stack.
    LirParameter parameter = {resting_layout(l, travelling).type};
    bool is_sparse = type->scalable && has_float_lanes(type) && dense_bytes(type) < MAX_VECTOR_BYTES;
    if (is_sparse) parameter.sparse_lanes = (uint8_t)type->lanes;
    return parameter;
}

LirType type_of_value(LirType parameter) {
    bool is_narrow_integer = lir_is_int_scalar(parameter) && parameter.lane < LANE_I32;
    return is_narrow_integer ? LIR_I32 : parameter;
}

// What the other side expects above the bits of a narrow scalar.
static Extension promised_extension(const Lowering *l, const Type *type, Port port) {
    if (is_marked(port, "llvm.signext")) return EXTEND_SIGN;
    if (has_bools(type) || is_marked(port, "llvm.zeroext")) return EXTEND_ZERO;
    if (!l->target->extends_narrow_integers || type->kind != TYPE_INTEGER || type->width >= 32) return EXTEND_NONE;
    return type->signedness == UNSIGNED ? EXTEND_ZERO : EXTEND_SIGN; // as its type in the C header is
}

LirValue into_register(Lowering *l, Val val, Port port) {
    if (val.type->kind == TYPE_MEMREF) return val.memref->aligned;
    Val travelling = bitcast_val(l, val, travelling_type(l, val.type));
    Extension extension = is_vector(travelling.type) ? EXTEND_NONE : promised_extension(l, val.type, port);
    return *registers_of(l, travelling, resting_layout(l, travelling.type), extension);
}

Val out_of_register(Lowering *l, const Type *type, LirValue value, int object) {
    if (type->kind == TYPE_MEMREF) {
        Address start = {value, .alignment = 1, .object = object};
        return memref_at(l, type, start, (Uses){0});
    }
    const Type *travelling = travelling_type(l, type);
    Val arrived = val_of_registers(l, travelling, resting_layout(l, travelling), &value, EXTEND_NONE);
    Val val = bitcast_val(l, arrived, type);
    val.object = object;
    return val;
}

// Behind a pointer

// Such a mask keeps its predicate's bits. Any other has a byte for each lane.
static bool is_one_predicate(const Lowering *l, CallSignature signature, const Type *type) {
    return type->scalable && has_bools(type) && passing(l, signature, type) == PASS_IN_REGISTER;
}

Member member_of(Lowering *l, CallSignature signature, const Type *type) {
    Passing how = passing(l, signature, type);
    if (how == PASS_AS_WORDS) return (Member){(int64_t)WORD_BYTES * memref_word_count(type), WORD_BYTES};
    if (how == PASS_BY_POINTER) return (Member){dense_bytes(type), container_of(width_of(type)) / 8};
    if (is_one_predicate(l, signature, type)) return (Member){element_bytes(l, type), 1};

    int64_t size = dense_bytes(travelling_type(l, type));
    int alignment = type->scalable ? 1 : (int)size;
    return (Member){size, alignment};
}

void store_member(Lowering *l, CallSignature signature, Val val, Address address) {
    if (passing(l, signature, val.type) == PASS_AS_WORDS)
        store_descriptor(l, val, address);
    else if (val.type->kind == TYPE_MEMREF)
        store_value(l, val_of_index(l, val.memref->aligned), address);
    else if (is_one_predicate(l, signature, val.type))
        store_value(l, val, address);
    else
        store_dense(l, val, address);
}

Val load_member(Lowering *l, CallSignature signature, const Type *type, Address address, int object) {
    if (passing(l, signature, type) == PASS_AS_WORDS) return load_descriptor(l, type, address, object);
    if (type->kind == TYPE_MEMREF) {
        Val pointer = load_value(l, l->index, address);
        return out_of_register(l, type, word_of(l, pointer, EXTEND_NONE), object);
    }
    if (is_one_predicate(l, signature, type)) return load_value(l, type, address);
    return load_dense(l, type, address);
}

int64_t lay_out_results(Lowering *l, CallSignature signature, Address start, Address *places) {
    Types results = signature.type->results;
    int64_t size = 0;
    for (int i = 0; i < results.count; i++) {
        if (results.at[i]->scalable)
            lower_fail(l, "cannot have a C interface: a struct cannot hold %s", type_text(l->ctx, results.at[i]));
        Member member = member_of(l, signature, results.at[i]);
        int64_t offset = round_up(size, member.alignment);
        places[i] = start;
        places[i].offset += offset;
        places[i].alignment = member.alignment;
        size = offset + member.size;
    }
    return size;
}
