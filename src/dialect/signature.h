// The syntax and the rules that func.func, llvm.func, gpu.func and transform.named_sequence share, and their calls.
#pragma once

#include "dialect/rules.h"

#define SIGNATURE_SLOTS "#function_type: type, #arg_attrs?: [dictionary], #res_attrs?: [dictionary]"

typedef struct {
    Array(Argument) arguments; // none if only their types were written
    Types inputs, results;
    bool is_variadic;
} Signature;

// `(%a: i32 {attrs}, ...)` or `(i32 {attrs}, ...)`: adds to the arguments, and sets the attribute `attrs_name`.
Types parse_parameters(Parser *p, Signature *signature, const char *attrs_name);

// Parameters, and `-> results` if there are any. It sets `arg_attrs` and `res_attrs`.
Signature parse_signature(Parser *p, bool may_be_variadic);
void parse_optional_body(Parser *p, const Signature *signature);

// With the names of the arguments of `body`, unless that is NULL.
void print_signature(Printer *p, const Op *op, const Block *body, Types inputs, Types results, bool is_variadic);
void print_optional_body(Printer *p, const Op *op);

// " {attrs}" if entry `index` of an array of dictionaries has any.
void print_entry_attrs(Printer *p, const Attr *dictionaries, int index);

// The memory of a gpu.func or gpu.launch, which is its body's arguments from `first` on: workgroup(...) private(...)
void print_attributions(Printer *p, const Op *op, int first);
bool check_attributions(Context *ctx, const Op *op, int first);

// private @name(%a: i32) -> i32 attributes {...} {...}
void parse_function(Parser *p);
void print_function(Printer *p, const Op *op);

// The type is a builtin function's, unless it is `llvm.func`'s. The attributes and the body must fit it.
bool verify_function(Context *ctx, const Op *op);

// The operands of a return are its function's results.
bool verify_return(Context *ctx, const Op *op);

// A call's arguments and results are those of the function type `callee`.
bool check_call_types(Context *ctx, const Op *op, Types arguments, const Type *callee);
// The function of this kind that the attribute `name` refers to; NULL after an error has been reported.
const Op *find_function(Context *ctx, const Op *op, Symbols *symbols, const char *name, OpKind kind);
