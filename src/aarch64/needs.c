// A feature spreads from a function to its callers. Each function gains each feature once, so the work is linear.
#include "aarch64/needs.h"

typedef struct Function {
    Text name;
    unsigned features;
    Array(struct Function *) callers;
} Function;

static Function *function_named(A64Needs *needs, Text name) {
    Function *function = table_find_named(&needs->functions, hash_text(name), name);
    if (function) return function;
    function = COPY_ARRAY(needs->arena, Function, &(Function){name}, 1);
    table_add(needs->arena, &needs->functions, hash_text(name), function);
    return function;
}

static void spread(Arena *scratch, Function *first, unsigned features) {
    Array(Function *) pending = {0};
    array_push(scratch, &pending, first);
    while (pending.count) {
        Function *function = array_pop(&pending);
        if (!(features & ~function->features)) continue;
        function->features |= features;
        for (int i = 0; i < function->callers.count; i++) array_push(scratch, &pending, function->callers.at[i]);
    }
}

// A weak function, and a public one that is called through its address, are reached by their own names. So they make
// their own choice.
static bool stays_in_version(const A64Inst *inst) {
    bool is_call = inst->op == A64_BL || inst->op == A64_B_SYMBOL;
    const LirSymbol *symbol = is_call || inst->op == A64_ADRP ? inst->symbol : NULL;
    bool is_our_function = symbol && symbol->is_function && symbol->is_defined;
    if (!is_our_function || symbol->is_weak) return false;
    return is_call || !symbol->is_public;
}

void a64_add_needs(A64Needs *needs, const A64Code *code) {
    Function *function = function_named(needs, code->fn->symbol->name);
    unsigned features = code->fn->target->features;
    for (const A64Inst *inst = code->insts.at; inst < code->insts.at + code->insts.count; inst++) {
        if (!stays_in_version(inst)) continue;
        Function *callee = function_named(needs, inst->symbol->name);
        array_push(needs->arena, &callee->callers, function);
        features |= callee->features;
    }
    spread(code->fn->arena, function, features);
}

unsigned a64_needs_of(const A64Needs *needs, Text function) {
    return ((const Function *)table_find_named(&needs->functions, hash_text(function), function))->features;
}
