#include "lower/flow/call.h"

#include "lir/analysis/facts.h"

#include "dialect/function.h"
#include "lower/attributes.h"
#include "lower/flow/convention.h"
#include "lower/memory/memref.h"
#include "lower/symbols.h"
#include "lower/values/compute.h"
#include "text/spelling.h"

// In a C interface a memref is always its descriptor, and an argument's is behind a pointer.
static bool has_bare_pointers(const Lowering *l, Signature signature) {
    if (signature.is_c_interface) return false;
    return l->options->bare_pointers || (signature.op && function_has_bare_pointers(signature.op));
}

static Passing passing(const Lowering *l, Signature signature, const Type *type) {
    return passing_of(l->target, has_bare_pointers(l, signature), type);
}

static bool is_behind_pointer(const Lowering *l, Signature signature, const Type *type) {
    return passing(l, signature, type) == PASS_BY_POINTER || (signature.is_c_interface && type->kind == TYPE_MEMREF);
}

static int result_pointer_count(const Lowering *l, Signature signature) {
    if (!returns_through_pointers(l->target, has_bare_pointers(l, signature), signature.type)) return 0;
    return signature.is_c_interface ? 1 : signature.type->results.count;
}

// A 64-bit vector travels as an f64 does.
static const Type *type_in_register(Lowering *l, const Type *type) {
    if (type->kind == TYPE_MEMREF) return l->index;
    return is_vector(type) && !type->scalable && dense_bytes(type) == 8 ? float_type(l->ctx, FLOAT_F64) : type;
}

static LirType parameter_type(Lowering *l, const Type *type) {
    type = type_in_register(l, type);
    return is_vector(type) ? resting_layout(l, type).type : LIR_TYPE(FORM_SCALAR, lane_of(type));
}

// LLVM widens integers to fill a scalable register, but leaves floats narrow, and so packs them on the stack.
static LirParameter parameter_for(Lowering *l, const Type *type) {
    LirType passed = parameter_type(l, type);
    bool is_sparse = type->scalable && has_float_lanes(type) && dense_bytes(type) < MAX_VECTOR_BYTES;
    return (LirParameter){passed, is_sparse ? (uint8_t)type->lanes : 0};
}

static LirType value_type(LirType parameter) {
    return lir_is_int_scalar(parameter) && parameter.lane < LANE_I32 ? LIR_I32 : parameter;
}

static bool is_main_without_result(Signature signature) {
    return signature.op && !signature.is_c_interface && !signature.type->results.count &&
           text_is(symbol_name(signature.op), "main");
}

typedef const Attr *AttrOfValue(const Op *function, int position, const char *name);

static bool is_marked(Signature signature, AttrOfValue *attr_of, int position, const char *name) {
    return signature.op && attr_of(signature.op, position, name);
}

void describe_function(Lowering *l, LirSymbol *symbol, Signature signature) {
    const LirParameter one_word = {LIR_I64};
    check_calling_attributes(l, l->op);
    Array(LirParameter) parameters = {0};
    Types inputs = signature.type->inputs, results = signature.type->results;
    if (results.count && symbol->is_kernel) lower_fail(l, "cannot be compiled: a kernel cannot have a result");
    for (int i = 0; i < results.count; i++) require_compilable(l, results.at[i]);
    for (int i = result_pointer_count(l, signature); i > 0; i--) array_push(&l->ctx->arena, &parameters, one_word);
    if (!parameters.count && results.count) symbol->result = parameter_type(l, results.at[0]);
    if (is_main_without_result(signature) && l->target->has_libc) symbol->result = LIR_I32;
    for (const Type *const *type = inputs.at; type < inputs.at + inputs.count; type++) {
        require_compilable(l, *type);
        bool is_pointer = is_behind_pointer(l, signature, *type);
        bool is_words = !is_pointer && passing(l, signature, *type) == PASS_AS_WORDS;
        if (is_pointer && symbol->is_kernel)
            lower_fail(l, "cannot be compiled: a kernel cannot take %s; pass it in a memref", type_text(l->ctx, *type));
        for (int i = is_words ? memref_word_count(*type) : 1; i > 0; i--)
            array_push(&l->ctx->arena, &parameters, is_pointer || is_words ? one_word : parameter_for(l, *type));
    }
    symbol->is_function = true;
    symbol->parameters = (LirParameters){parameters.at, parameters.count};
}

static LirValue into_register(Lowering *l, Val val, Signature signature, AttrOfValue *attr_of, int position) {
    if (val.type->kind == TYPE_MEMREF) return val.memref->aligned;
    Extension extension = EXTEND_NONE;
    if (has_bools(val.type) || is_marked(signature, attr_of, position, "llvm.zeroext")) extension = EXTEND_ZERO;
    if (is_marked(signature, attr_of, position, "llvm.signext")) extension = EXTEND_SIGN;
    val = bitcast_val(l, val, type_in_register(l, val.type));
    return *registers_of(l, val, resting_layout(l, val.type), is_vector(val.type) ? EXTEND_NONE : extension);
}

// `llvm.align` speaks of the aligned pointer, which is the first element only if there is no offset.
static void take_promised_alignment(Lowering *l, Signature signature, int position, MemRef *memref) {
    const Attr *promise = signature.op ? function_argument_attr(signature.op, position, "llvm.align") : NULL;
    if (!promise || promise->kind != ATTR_INTEGER || !is_power_of_two(promise->bits)) return;
    if (memref->offset == word(l, 0)) memref->alignment = (int)max64(memref->alignment, alignment_of(promise->bits));
}

static Val out_of_register(Lowering *l, const Type *type, LirValue value, int object) {
    if (type->kind == TYPE_MEMREF)
        return memref_at(l, type, (Address){value, .alignment = 1, .object = object}, (Uses){0});
    const Type *travelling = type_in_register(l, type);
    Val val = bitcast_val(l, val_of_registers(l, travelling, resting_layout(l, travelling), &value, EXTEND_NONE), type);
    val.object = object;
    return val;
}

// How a value lies behind a pointer: its bytes at vscale 1, and their alignment.
typedef struct {
    int64_t size;
    int alignment;
} Member;

static bool is_one_predicate(const Lowering *l, Signature signature, const Type *type) {
    return type->scalable && has_bools(type) && passing(l, signature, type) == PASS_IN_REGISTER;
}

static Member member_of(Lowering *l, Signature signature, const Type *type) {
    Passing how = passing(l, signature, type);
    if (how == PASS_AS_WORDS) return (Member){(int64_t)WORD_BYTES * memref_word_count(type), WORD_BYTES};
    if (how == PASS_BY_POINTER) return (Member){dense_bytes(type), container_of(width_of(type)) / 8};
    if (is_one_predicate(l, signature, type)) return (Member){element_bytes(l, type), 1};
    int64_t size = dense_bytes(type_in_register(l, type));
    return (Member){size, type->scalable ? 1 : (int)size};
}

static void store_member(Lowering *l, Signature signature, Val val, Address address) {
    if (passing(l, signature, val.type) == PASS_AS_WORDS)
        store_descriptor(l, val, address);
    else if (val.type->kind == TYPE_MEMREF)
        store_value(l, val_of_index(l, val.memref->aligned), address);
    else if (is_one_predicate(l, signature, val.type))
        store_value(l, val, address);
    else
        store_dense(l, val, address);
}

static Val load_member(Lowering *l, Signature signature, const Type *type, Address address, int object) {
    if (passing(l, signature, type) == PASS_AS_WORDS) return load_descriptor(l, type, address, object);
    if (type->kind == TYPE_MEMREF)
        return out_of_register(l, type, word_of(l, load_value(l, l->index, address), EXTEND_NONE), object);
    return is_one_predicate(l, signature, type) ? load_value(l, type, address) : load_dense(l, type, address);
}

// The places of results that are the members of one struct at `start`. Gives its size.
static int64_t lay_out_struct(Lowering *l, Signature signature, Address start, Address *places) {
    Types results = signature.type->results;
    int64_t size = 0;
    for (int i = 0; i < results.count; i++) {
        if (results.at[i]->scalable)
            lower_fail(l, "cannot have a C interface: a struct cannot hold %s", type_text(l->ctx, results.at[i]));
        Member member = member_of(l, signature, results.at[i]);
        places[i] = start;
        places[i].offset += round_up(size, member.alignment);
        places[i].alignment = member.alignment;
        size = round_up(size, member.alignment) + member.size;
    }
    return size;
}

Vals receive_arguments(Lowering *l, Signature signature) {
    LirFunction *fn = l->builder.fn;
    for (int i = 0; i < fn->symbol->parameters.count; i++)
        lir_new_param(fn, 0, value_type(fn->symbol->parameters.at[i].type));
    const LirValue *next = fn->blocks.at[0].params.at;

    Types inputs = signature.type->inputs, results = signature.type->results;
    int pointer_count = result_pointer_count(l, signature);
    Address *places = pointer_count ? NEW_ARRAY(l->arena, Address, results.count) : NULL;
    for (int i = 0; i < pointer_count; i++)
        places[i] = (Address){*next++, .alignment = member_of(l, signature, results.at[i]).alignment};
    if (pointer_count && signature.is_c_interface) lay_out_struct(l, signature, places[0], places);
    l->result_places = places;
    l->is_c_interface = signature.is_c_interface;

    Val *arguments = NEW_ARRAY(l->arena, Val, inputs.count);
    for (int i = 0; i < inputs.count; i++) {
        const Type *type = inputs.at[i];
        int object = is_marked(signature, function_argument_attr, i, "llvm.noalias") ? new_object(l) : COMMON_OBJECT;
        if (is_behind_pointer(l, signature, type)) {
            Address address = {*next++, .alignment = member_of(l, signature, type).alignment, .object = COMMON_OBJECT};
            arguments[i] = load_member(l, signature, type, address, object);
        } else if (passing(l, signature, type) == PASS_AS_WORDS) {
            for (int d = 0; d < type->rank; d++)
                lir_promise(fn, next[FIRST_SIZE_WORD + d], facts_between(0, INT64_MAX, 64));
            arguments[i] = memref_of_words(l, type, next, object);
            next += memref_word_count(type);
        } else {
            arguments[i] = out_of_register(l, type, *next++, object);
        }
        if (type->kind == TYPE_MEMREF) take_promised_alignment(l, signature, i, arguments[i].memref);
    }
    return (Vals){arguments, inputs.count};
}

// As in MLIR, an unranked memref's descriptor is returned on the heap, and the caller moves it to its stack.
static Val with_descriptor_on_stack(Lowering *l, Val on_heap) {
    Val moved = with_own_descriptor(l, on_heap);
    call_libc(l, "free", LIR_VOID, LIR_VALUES(on_heap.memref->descriptor));
    return moved;
}

void return_values(Lowering *l, Vals vals) {
    Signature signature = {function_signature(l->function), l->function, l->is_c_interface};
    for (int i = 0; l->result_places && i < vals.count; i++) {
        Val val = vals.at[i];
        if (is_unranked(val.type))
            val = with_descriptor_at(l, val, call_libc(l, "malloc", LIR_I64, LIR_VALUES(descriptor_bytes(l, val))));
        store_member(l, signature, val, l->result_places[i]);
    }
    if (l->builder.fn->symbol->result.form == FORM_NONE) {
        lir_exit(&l->builder, (LirInst){LIR_RETURN});
        return;
    }
    LirValue result = vals.count ? into_register(l, vals.at[0], signature, function_result_attr, 0) : truth(l, false);
    lir_exit(&l->builder, (LirInst){LIR_RETURN, LIR_ARGS(result)});
}

static LirValue emit_call(Lowering *l, const LirSymbol *symbol, LirType result, LirList arguments) {
    if (arguments.count > UINT16_MAX) lower_fail(l, "cannot be compiled: it passes more than %d words", UINT16_MAX);
    return emit(l, (LirInst){LIR_CALL, value_type(result), .count = (uint16_t)arguments.count, .args = arguments.at,
                             .symbol = symbol});
}

// The caller's frame is gone before the callee starts, so nothing may be passed in it.
static void make_tail_call(Lowering *l, LirValue call) {
    LirFunction *fn = l->builder.fn;
    const Op *next = l->op->next;
    bool returns_result = op_meaning(next) == FUNC_RETURN && next->operand_count == l->op->result_count &&
                          (!next->operand_count || op_operand(next, 0)->op == l->op);
    if (!l->target->has_all_calls) lower_fail(l, "cannot be compiled: %s has no tail calls", l->target->name);
    if (!returns_result || !lir_same_type(lir_inst(fn, call)->symbol->result, fn->symbol->result))
        lower_fail(l, "cannot be compiled: a musttail call must be followed by a return of its result");
    if (l->temporaries_taken)
        lower_fail(l, "cannot be compiled: a musttail call must pass all its values in registers");
    lir_inst(fn, call)->imm = CALL_IS_TAIL;
}

static bool must_be_tail_call(const Op *call) {
    const Attr *kind = op_attr(call, "TailCallKind");
    return kind && kind->enumeration == &llvm_tail_call && kind->bits == TAIL_CALL_REQUIRED;
}

static void pass_argument(Lowering *l, Signature signature, int position, Val val, LirList *arguments) {
    if (is_behind_pointer(l, signature, val.type)) {
        Address copy = temporary(l, member_of(l, signature, val.type).size, val.type->scalable);
        store_member(l, signature, val, copy);
        array_push(l->arena, arguments, copy.base);
    } else if (passing(l, signature, val.type) == PASS_AS_WORDS) {
        LirValues words = memref_words(l, val);
        for (int i = 0; i < words.count; i++) array_push(l->arena, arguments, words.at[i]);
    } else {
        // Where the callee is unknown or variadic, only the call says how to extend.
        if (!signature.op || position >= signature.type->inputs.count) signature.op = l->op;
        array_push(l->arena, arguments, into_register(l, val, signature, function_argument_attr, position));
    }
}

Vals call_function(Lowering *l, const LirSymbol *symbol, LirValue pointer, Signature signature, Vals arguments) {
    Types types = signature.type->results;
    int pointer_count = result_pointer_count(l, signature);
    Address *places = NEW_ARRAY(l->arena, Address, types.count);
    LirList words = {0};
    for (int i = 0; i < pointer_count; i++) {
        int64_t size = signature.is_c_interface ? lay_out_struct(l, signature, (Address){0}, places)
                                                : member_of(l, signature, types.at[i]).size;
        places[i] = temporary(l, size, types.at[i]->scalable);
        array_push(l->arena, &words, places[i].base);
    }
    if (pointer_count && signature.is_c_interface) lay_out_struct(l, signature, places[0], places);
    for (int i = 0; i < arguments.count; i++) pass_argument(l, signature, i, arguments.at[i], &words);
    if (pointer) array_push(l->arena, &words, pointer);
    LirValue returned = emit_call(l, symbol, symbol->result, words);
    if (l->op != l->function && must_be_tail_call(l->op)) make_tail_call(l, returned);

    Val *results = NEW_ARRAY(l->arena, Val, types.count);
    for (int i = 0; i < types.count; i++) {
        results[i] = pointer_count ? load_member(l, signature, types.at[i], places[i], ANY_OBJECT)
                                   : out_of_register(l, types.at[i], returned, ANY_OBJECT);
        if (is_unranked(types.at[i])) results[i] = with_descriptor_on_stack(l, results[i]);
    }
    return (Vals){results, types.count};
}

LirValue call_libc(Lowering *l, const char *name, LirType result, LirValues arguments) {
    if (!l->target->has_libc)
        lower_fail(l, "cannot be compiled: it needs %s, and %s has no C library", name, l->target->name);
    return emit_call(l, symbol_of_libc(l, name), result,
                     (LirList){COPY_ARRAY(l->arena, LirValue, arguments.at, arguments.count), arguments.count});
}
