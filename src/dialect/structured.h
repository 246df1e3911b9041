// The syntax and the rules that the loops and conditionals of scf and affine share.
#pragma once

#include "dialect/rules.h"

// `iter_args(%a = %init) -> (f32)`, if it is there. Gives the body's arguments; the first is `counter`, an index.
typedef Array(Argument) ArgumentList;
ArgumentList parse_iter_args(Parser *p, Operand counter);
void print_iter_args(Printer *p, const Op *op);

// What follows `iter_args` or another such keyword: `(%a = %init) -> (f32)`. It adds to the `arguments`.
void parse_carried(Parser *p, ArgumentList *arguments, const char *keyword);

// `(%i, %j)`: the first arguments of a body, which have type index.
ArgumentList parse_counters(Parser *p);
void print_counters(Printer *p, const Op *op, int count);
bool check_counters(Context *ctx, const Op *op, int count);

// `(%a = %init, ...)`: adds the names to `arguments`, without types, and the operands to the slot `inits`.
void parse_assignments(Parser *p, ArgumentList *arguments);
void print_assignments(Printer *p, const Op *op, int first_argument);

// A region whose arguments have been printed, and whose terminator is implied unless `op` has results.
void print_body(Printer *p, const Op *op, int region);

// " -> f32" or " -> (f32, i32)", if there are results.
void print_arrow_results(Printer *p, const Op *op);

// Reads `-> (f32) {...} else {...} {attrs}`, and prints its regions.
void parse_branches(Parser *p);
void print_branches(Printer *p, const Op *op);

// The results and the body's arguments have the types of the `inits`, after a counter of this type.
bool check_loop(Context *ctx, const Op *op, const Type *counter);

// Its regions have no arguments, and there is an else region if there are results.
bool check_branches(Context *ctx, const Op *op);
bool check_no_arguments(Context *ctx, const Op *op);
