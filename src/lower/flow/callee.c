// The called side of a call: a function's parameters, the arguments that they stand for, and its return.
//
//   func.func @f(%m: memref<?xf32>, %x: i8) -> vector<8xf32>
//
// has seven parameters: a pointer for the result, the five words of %m, and %x.
#include "dialect/function.h"
#include "lir/analysis/facts.h"
#include "lower/attributes.h"
#include "lower/flow/passing.h"
#include "lower/memory/memref.h"
#include "lower/memory/overlap.h"
#include "lower/values/registers.h"
#include "text/spelling.h"

// Describing

typedef Array(LirParameter) ParameterList;

static void add_words(Lowering *l, ParameterList *parameters, int count) {
    for (int i = 0; i < count; i++) array_push(&l->ctx->arena, parameters, (LirParameter){LIR_I64});
}

static void add_argument(Lowering *l, ParameterList *parameters, CallSignature signature, const Type *type) {
    if (is_behind_pointer(l, signature, type))
        add_words(l, parameters, 1);
    else if (passing(l, signature, type) == PASS_AS_WORDS)
        add_words(l, parameters, memref_word_count(type));
    else
        array_push(&l->ctx->arena, parameters, parameter_for(l, type));
}

// C's start-up code takes an exit status from it all the same.
static bool is_main_without_result(const Lowering *l, CallSignature signature) {
    if (!l->target->has_libc || !signature.op || signature.is_c_interface) return false;
    return !signature.type->results.count && text_is(symbol_name(signature.op), "main");
}

static LirType returned_type(Lowering *l, CallSignature signature) {
    if (is_main_without_result(l, signature)) return LIR_I32;
    if (!signature.type->results.count || result_pointer_count(l, signature)) return LIR_VOID;
    return parameter_for(l, signature.type->results.at[0]).type;
}

void describe_function(Lowering *l, LirSymbol *symbol, CallSignature signature) {
    check_calling_attributes(l, l->op);
    Types inputs = signature.type->inputs;
    Types results = signature.type->results;
    if (results.count && symbol->is_kernel) lower_fail(l, "cannot be compiled: a kernel cannot have a result");
    for (int i = 0; i < results.count; i++) require_compilable(l, results.at[i]);

    ParameterList parameters = {0};
    add_words(l, &parameters, result_pointer_count(l, signature));
    for (int i = 0; i < inputs.count; i++) {
        const Type *type = inputs.at[i];
        require_compilable(l, type);
        if (symbol->is_kernel && is_behind_pointer(l, signature, type))
            lower_fail(l, "cannot be compiled: a kernel cannot take %s; pass it in a memref", type_text(l->ctx, type));
        add_argument(l, &parameters, signature, type);
    }
    symbol->is_function = true;
    symbol->parameters = (LirParameters){parameters.at, parameters.count};
    symbol->result = returned_type(l, signature);
}

// Receiving. `*next` is the first parameter that has not been taken yet.

static LirValue take_parameter(const LirValue **next) { return *(*next)++; }

// NULL if the function returns in a register.
static const Address *receive_result_places(Lowering *l, CallSignature signature, const LirValue **next) {
    int pointer_count = result_pointer_count(l, signature);
    if (!pointer_count) return NULL;
    Types results = signature.type->results;
    Address *places = NEW_ARRAY(l->arena, Address, results.count);
    for (int i = 0; i < pointer_count; i++)
        places[i] = (Address){take_parameter(next), .alignment = member_of(l, signature, results.at[i]).alignment};
    if (signature.is_c_interface) lay_out_results(l, signature, places[0], places);
    return places;
}

static Val receive_descriptor(Lowering *l, const Type *type, const LirValue **next, int object) {
    const LirValue *words = *next;
    *next += memref_word_count(type);
    for (int d = 0; d < type->rank; d++)
        lir_promise(l->builder.fn, words[FIRST_SIZE_WORD + d], facts_between(0, INT64_MAX, 64));
    return memref_of_words(l, type, words, object);
}

static Val receive_argument(Lowering *l, CallSignature signature, int position, const LirValue **next) {
    const Type *type = signature.type->inputs.at[position];
    bool is_unshared = is_marked((Port){signature.op, position}, "llvm.noalias");
    int object = is_unshared ? new_object(l) : COMMON_OBJECT;
    if (is_behind_pointer(l, signature, type)) {
        Address copy = {take_parameter(next), .object = COMMON_OBJECT};
        copy.alignment = member_of(l, signature, type).alignment;
        return load_member(l, signature, type, copy, object);
    }
    if (passing(l, signature, type) == PASS_AS_WORDS) return receive_descriptor(l, type, next, object);
    return out_of_register(l, type, take_parameter(next), object);
}

static void take_promised_alignment(Lowering *l, CallSignature signature, int position, MemRef *memref) {
    if (!signature.op) return;
    const Attr *promise = function_argument_attr(signature.op, position, "llvm.align");
    if (!promise || promise->kind != ATTR_INTEGER || !is_power_of_two(promise->bits)) return;

    // It speaks of the aligned pointer, which is the first element only if there is no offset.
    if (memref->offset != word(l, 0)) return;
    memref->alignment = (int)max64(memref->alignment, alignment_of(promise->bits));
}

Vals receive_arguments(Lowering *l, CallSignature signature) {
    LirFunction *fn = l->builder.fn;
    LirParameters parameters = fn->symbol->parameters;
    for (int i = 0; i < parameters.count; i++) lir_new_param(fn, 0, type_of_value(parameters.at[i].type));
    const LirValue *next = fn->blocks.at[0].params.at;
    l->result_places = receive_result_places(l, signature, &next);
    l->is_c_interface = signature.is_c_interface;

    int count = signature.type->inputs.count;
    Val *arguments = NEW_ARRAY(l->arena, Val, count);
    for (int i = 0; i < count; i++) {
        arguments[i] = receive_argument(l, signature, i, &next);
        if (arguments[i].type->kind != TYPE_MEMREF) continue;
        take_promised_alignment(l, signature, i, arguments[i].memref);
        make_part_of_common(l, arguments[i]);
    }
    return (Vals){arguments, count};
}

// Returning

// As in MLIR, an unranked memref's descriptor is returned on the heap, and the caller frees it.
static Val with_descriptor_on_heap(Lowering *l, Val unranked) {
    LirValue place = call_libc(l, "malloc", LIR_I64, LIR_VALUES(descriptor_bytes(l, unranked)));
    return with_descriptor_at(l, unranked, place);
}

static void store_results(Lowering *l, Vals results) {
    CallSignature signature = {function_signature(l->function), l->function, l->is_c_interface};
    for (int i = 0; i < results.count; i++) {
        Val result = results.at[i];
        if (is_unranked(result.type)) result = with_descriptor_on_heap(l, result);
        store_member(l, signature, result, l->result_places[i]);
    }
}

void return_values(Lowering *l, Vals vals) {
    if (l->result_places) store_results(l, vals);
    if (l->builder.fn->symbol->result.form == FORM_NONE) {
        lir_exit(&l->builder, (LirInst){LIR_RETURN});
        return;
    }
    LirValue result = vals.count ? into_register(l, vals.at[0], (Port){l->function, .is_result = true})
                                 : lir_constant(&l->builder, LIR_I32, 0); // the exit status of a @main
    lir_exit(&l->builder, (LirInst){LIR_RETURN, LIR_ARGS(result)});
}
