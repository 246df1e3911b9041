// The ops that call a function, or take its address. They find the callee, and lower/flow/call.c passes the values.
//
//   func.call @f(%x)                 the signature is that of @f, with its attributes
//   func.call_indirect %f(%x)        the signature is made from the types of the call itself
#include "dialect/function.h"
#include "lower/attributes.h"
#include "lower/flow/call.h"
#include "lower/flow/control.h"
#include "lower/symbols.h"
#include "lower/values/registers.h"

static CallSignature signature_of_call(Lowering *l, Vals arguments) {
    const Type **inputs = NEW_ARRAY(l->arena, const Type *, arguments.count);
    for (int i = 0; i < arguments.count; i++) inputs[i] = arguments.at[i].type;

    int result_count = l->op->result_count;
    const Type **results = NEW_ARRAY(l->arena, const Type *, result_count);
    for (int i = 0; i < result_count; i++) results[i] = op_result(l->op, i)->type;
    return (CallSignature){function_type(l->ctx, (Types){inputs, arguments.count}, (Types){results, result_count})};
}

// A value's own type does not say how it is passed, so each call of a variadic function describes the callee anew.
static const LirSymbol *with_all_parameters(Lowering *l, const LirSymbol *callee, Vals arguments) {
    LirSymbol *copy = COPY_ARRAY(l->arena, LirSymbol, callee, 1);
    describe_function(l, copy, signature_of_call(l, arguments));
    copy->unnamed_count = copy->parameters.count - callee->parameters.count;
    return copy;
}

static void require_callable(Lowering *l, const Op *callee) {
    if (function_is_kernel(callee) && l->target->has_kernels)
        lower_fail(l, "cannot be compiled: only a host can start a kernel");
    bool is_variadic = op_attr(l->op, "var_callee_type") || op_int(callee, "func.varargs");
    if (is_variadic && !l->target->has_all_calls)
        lower_fail(l, "cannot be compiled: %s has no variadic functions", l->target->name);
}

static Vals call_directly(Lowering *l, const Op *callee, Vals arguments) {
    check_calling_attributes(l, l->op);
    require_callable(l, callee);
    if (is_to_be_inlined(l, callee)) return lower_inlined(l, callee, arguments);

    // A declaration with a C interface is only a way to call that.
    bool is_c_interface = !op_body(callee, 0) && function_has_c_interface(callee);
    CallSignature signature = {function_signature(callee), callee, is_c_interface};
    const LirSymbol *symbol = symbol_of_function(l, signature);
    if (arguments.count > signature.type->inputs.count) symbol = with_all_parameters(l, symbol, arguments);
    return call_function(l, symbol, 0, signature, arguments);
}

static void require_indirect_calls(Lowering *l) {
    if (!l->target->has_all_calls) lower_fail(l, "cannot be compiled: %s has no indirect calls", l->target->name);
}

static Vals call_indirectly(Lowering *l, Vals operands) {
    require_indirect_calls(l);
    Vals arguments = {operands.at + 1, operands.count - 1};
    CallSignature signature = signature_of_call(l, arguments);
    LirSymbol *nameless = NEW(l->arena, LirSymbol);
    describe_function(l, nameless, signature);
    const Attr *variadic = op_attr(l->op, "var_callee_type");
    if (variadic) nameless->unnamed_count = arguments.count - variadic->type->inputs.count;
    LirValue pointer = word_of(l, operands.at[0], EXTEND_NONE);
    return call_function(l, nameless, pointer, signature, arguments);
}

Val function_value(Lowering *l, const Op *function) {
    require_indirect_calls(l);
    if (function_has_bare_pointers(function) && !l->options->bare_pointers)
        lower_fail(l, "cannot be compiled: an indirect call would not know of llvm.bareptr; use --bare-pointers");
    const LirSymbol *symbol = symbol_of_function(l, (CallSignature){function_signature(function), function});
    return val_of_register(l, result_type(l), address_of(l, symbol));
}

static const Op *function_named_by(Lowering *l, const char *attr) {
    return symbol_lookup(&l->symbols, l->op, op_attr(l->op, attr));
}

bool lower_call(Lowering *l, int kind) {
    switch (kind) {
    case FUNC_CONSTANT: return set_result(l, function_value(l, function_named_by(l, "value")));
    case FUNC_CALL: {
        const Op *callee = function_named_by(l, "callee");
        bind_results(l, l->op, call_directly(l, callee, all_operands(l)));
        return true;
    }
    case FUNC_CALL_INDIRECT:
    case LLVM_CALL: // one that names its callee comes as a FUNC_CALL
        bind_results(l, l->op, call_indirectly(l, all_operands(l)));
        return true;
    default: return false;
    }
}
