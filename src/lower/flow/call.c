// The calling side of a call. What does not fit a register goes through a temporary on the caller's stack:
//
//   %r = call @f(%v) : (vector<8xf32>) -> vector<8xf32>      store %v, slot 1
//                                                            call @f(slot 0, slot 1)
//                                                            %r = load slot 0
#include "dialect/function.h"
#include "lower/flow/passing.h"
#include "lower/memory/memref.h"
#include "lower/symbols.h"

static LirValue emit_call(Lowering *l, const LirSymbol *symbol, LirType result, LirList words) {
    if (words.count > UINT16_MAX) lower_fail(l, "cannot be compiled: it passes more than %d words", UINT16_MAX);
    LirInst call = {LIR_CALL, type_of_value(result), .symbol = symbol};
    call.args = words.at;
    call.count = (uint16_t)words.count;
    return emit(l, call);
}

static const LirSymbol *function_of_libc(Lowering *l, const char *name) {
    if (!l->target->has_libc)
        lower_fail(l, "cannot be compiled: it needs %s, and %s has no C library", name, l->target->name);
    return symbol_of_libc(l, name);
}

static LirList list_of(Lowering *l, LirValues values) {
    return (LirList){COPY_ARRAY(l->arena, LirValue, values.at, values.count), values.count};
}

LirValue call_libc(Lowering *l, const char *name, LirType result, LirValues arguments) {
    const LirSymbol *symbol = function_of_libc(l, name);
    return emit_call(l, symbol, result, list_of(l, arguments));
}

void call_variadic_libc(Lowering *l, const char *name, int named_count, LirValues arguments) {
    LirSymbol *symbol = COPY_ARRAY(l->arena, LirSymbol, function_of_libc(l, name), 1);
    symbol->unnamed_count = arguments.count - named_count;
    emit_call(l, symbol, LIR_VOID, list_of(l, arguments));
}

// Tail calls

static bool is_followed_by_its_return(const Op *call) {
    const Op *next = call->next;
    if (op_meaning(next) != FUNC_RETURN || next->operand_count != call->result_count) return false;
    return !next->operand_count || op_operand(next, 0)->op == call;
}

static void make_tail_call(Lowering *l, LirValue call) {
    if (!l->target->has_all_calls) lower_fail(l, "cannot be compiled: %s has no tail calls", l->target->name);
    LirInst *inst = lir_inst(l->builder.fn, call);
    bool returns_alike = lir_same_type(inst->symbol->result, l->builder.fn->symbol->result);
    if (!is_followed_by_its_return(l->op) || !returns_alike)
        lower_fail(l, "cannot be compiled: a musttail call must be followed by a return of its result");

    // The caller's frame is gone before the callee starts.
    if (l->temporaries_taken)
        lower_fail(l, "cannot be compiled: a musttail call must pass all its values in registers");
    inst->imm = CALL_IS_TAIL;
}

// Arguments and results

// Takes temporaries for the results, and passes pointers to them. NULL if the callee returns in a register.
static const Address *pass_result_places(Lowering *l, CallSignature signature, LirList *words) {
    if (!result_pointer_count(l, signature)) return NULL;
    Types results = signature.type->results;
    Address *places = NEW_ARRAY(l->arena, Address, results.count);
    if (signature.is_c_interface) {
        int64_t size = lay_out_results(l, signature, (Address){0}, places);
        Address whole = temporary(l, size, false);
        lay_out_results(l, signature, whole, places);
        array_push(l->arena, words, whole.base);
        return places;
    }
    for (int i = 0; i < results.count; i++) {
        places[i] = temporary(l, member_of(l, signature, results.at[i]).size, results.at[i]->scalable);
        array_push(l->arena, words, places[i].base);
    }
    return places;
}

// Where the callee is unknown or variadic, only the call has attributes for an argument.
static Port port_of_argument(const Lowering *l, CallSignature signature, int position) {
    bool is_declared = signature.op && position < signature.type->inputs.count;
    return (Port){is_declared ? signature.op : l->op, position};
}

static void pass_argument(Lowering *l, CallSignature signature, int position, Val val, LirList *words) {
    if (is_behind_pointer(l, signature, val.type)) {
        Address copy = temporary(l, member_of(l, signature, val.type).size, val.type->scalable);
        store_member(l, signature, val, copy);
        array_push(l->arena, words, copy.base);
    } else if (passing(l, signature, val.type) == PASS_AS_WORDS) {
        LirValues descriptor = memref_words(l, val);
        for (int i = 0; i < descriptor.count; i++) array_push(l->arena, words, descriptor.at[i]);
    } else {
        array_push(l->arena, words, into_register(l, val, port_of_argument(l, signature, position)));
    }
}

// An unranked memref's descriptor is returned on the heap.
static Val with_descriptor_on_stack(Lowering *l, Val on_heap) {
    Val moved = with_own_descriptor(l, on_heap);
    call_libc(l, "free", LIR_VOID, LIR_VALUES(on_heap.memref->descriptor));
    return moved;
}

static Vals receive_results(Lowering *l, CallSignature signature, const Address *places, LirValue returned) {
    Types types = signature.type->results;
    Val *results = NEW_ARRAY(l->arena, Val, types.count);
    for (int i = 0; i < types.count; i++) {
        if (places)
            results[i] = load_member(l, signature, types.at[i], places[i], ANY_OBJECT);
        else
            results[i] = out_of_register(l, types.at[i], returned, ANY_OBJECT);
        if (is_unranked(types.at[i])) results[i] = with_descriptor_on_stack(l, results[i]);
    }
    return (Vals){results, types.count};
}

Vals call_function(Lowering *l, const LirSymbol *symbol, LirValue pointer, CallSignature signature, Vals arguments) {
    LirList words = {0};
    const Address *places = pass_result_places(l, signature, &words);
    for (int i = 0; i < arguments.count; i++) pass_argument(l, signature, i, arguments.at[i], &words);
    if (pointer) array_push(l->arena, &words, pointer);

    LirValue returned = emit_call(l, symbol, symbol->result, words);
    bool is_wrappers = l->op == l->function; // and so no op of the input
    if (!is_wrappers && must_be_tail_call(l->op)) make_tail_call(l, returned);
    return receive_results(l, signature, places, returned);
}
