// The scf dialect: loops and conditionals with regions.
#include <inttypes.h>
#include <stdlib.h>

#include "dialect/dialects.h"
#include "dialect/folding.h"
#include "dialect/structured.h"

static bool check_yield(Context *ctx, const Op *op, const Block *block, const char *source, Types wanted) {
    if (block->last->kind != SCF_YIELD) return true;
    return check_types(ctx, op, "what it yields", types_of_uses(ctx, op_all_operands(block->last)), source, wanted);
}

static bool verify_yields(Context *ctx, const Op *op) {
    Types results = types_of_results(ctx, op);
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            if (!check_yield(ctx, op, block, "its results", results)) return false;
    return true;
}

// scf.for unsigned %i = %lower to %upper step %step iter_args(%sum = %zero) -> (f32) : i32 {...}
static void parse_for(Parser *p) {
    Operand counter = parse_operand(p);
    parse_format(p, "= %lower to %upper step %step");
    ArgumentList arguments = parse_iter_args(p, counter);
    if (accept(p, ":")) arguments.at[0].type = parse_type(p);
    set_type(p, "lower", arguments.at[0].type);
    parse_region(p, (Arguments){arguments.at, arguments.count});
    parse_format(p, "{attrs}");
}

static void print_for(Printer *p, const Op *op) {
    const Value *counter = op_body(op, 0)->arguments.at[0];
    print_string(p, " ");
    print_value(p, counter);
    print_format(p, op, " = %lower to %upper step %step");
    print_iter_args(p, op);
    if (counter->type->kind != TYPE_INDEX) print_format(p, op, "`  :` type(lower)");
    print_body(p, op, 0);
    print_attrs(p, op, "unsignedCmp");
}

static bool verify_for(Context *ctx, const Op *op) { return check_loop(ctx, op, op_operand(op, 0)->type); }

static void print_if(Printer *p, const Op *op) {
    print_format(p, op, " {-> (type(results))}");
    print_branches(p, op);
    print_attrs(p, op, "");
}

static void swap_bodies(Region *a, Region *b) {
    Region old = *a;
    *a = (Region){a->op, b->first, b->last};
    *b = (Region){b->op, old.first, old.last};
    for_each_block (block, a) block->region = a;
    for_each_block (block, b) block->region = b;
}

// A negated condition swaps the regions.
static Fold fold_if(Context *ctx, Op *op) {
    (void)ctx;
    Op *negation = defined_by(op_operand(op, 0), ARITH_XORI);
    if (!op_body(op, 1) || !negation || !value_is_splat_of(op_operand(negation, 1), 1)) return NO_FOLD;
    use_set(&op->operands[0], op_operand(negation, 0));
    swap_bodies(&op_regions(op)[0], &op_regions(op)[1]);
    return FOLDED_IN_PLACE;
}

// scf.while (%a = %init) : (i32) -> i64 {...} do {...}
static void parse_while(Parser *p) {
    ArgumentList arguments = {0};
    if (next_is(p, "(")) parse_assignments(p, &arguments);
    parse_format(p, ": signature(inits, results)");
    Types types = slot_types(p, "inits");
    for (int i = 0; i < arguments.count; i++) arguments.at[i].type = types.at[i];
    parse_region(p, (Arguments){arguments.at, arguments.count});
    expect(p, "do");
    parse_region(p, (Arguments){0});
    parse_format(p, "{attributes}");
}

static void print_while(Printer *p, const Op *op) {
    if (op->operand_count) {
        print_string(p, " ");
        print_assignments(p, op, 0);
    }
    print_format(p, op, " : signature(inits, results) ");
    print_region(p, &op_regions(op)[0], SHOW_TERMINATOR);
    print_string(p, " do ");
    print_region(p, &op_regions(op)[1], SHOW_ARGUMENTS | SHOW_TERMINATOR);
    print_attrs_with_keyword(p, op, "");
}

static bool check_ending(Context *ctx, const Op *op, int region, OpKind kind, const char *name) {
    const Op *last = op_body(op, region)->last;
    if (last && last->kind == (int)kind) return true;
    return op_error(ctx, op, "expects region %d to end in %s", region, name);
}

static bool verify_while(Context *ctx, const Op *op) {
    Types inits = types_of_uses(ctx, op_all_operands(op)), results = types_of_results(ctx, op);
    return check_ending(ctx, op, 0, SCF_CONDITION, "scf.condition") &&
           check_ending(ctx, op, 1, SCF_YIELD, "scf.yield") &&
           check_types(ctx, op, "the first region's arguments", types_of_arguments(ctx, op_body(op, 0)),
                       "the initial values", inits) &&
           check_types(ctx, op, "the second region's arguments", types_of_arguments(ctx, op_body(op, 1)), "its results",
                       results);
}

static bool verify_while_regions(Context *ctx, const Op *op) {
    Types passed = types_of_uses(ctx, op_group(op_body(op, 0)->last, "operands"));
    return check_types(ctx, op, "what its condition passes on", passed, "its results", types_of_results(ctx, op)) &&
           check_yield(ctx, op, op_body(op, 1), "the initial values", types_of_uses(ctx, op_all_operands(op)));
}

static void parse_execute_region(Parser *p) {
    if (accept(p, "->")) set_types(p, "results", parse_result_types(p));
    parse_format(p, "{no_inline #no_inline} $body {attrs}");
}

static void print_execute_region(Printer *p, const Op *op) {
    print_arrow_results(p, op);
    print_format(p, op, " {no_inline #no_inline} ");
    print_region(p, &op_regions(op)[0], SHOW_TERMINATOR);
    print_attrs(p, op, "no_inline");
}

static bool verify_execute_region(Context *ctx, const Op *op) {
    return op_body(op, 0) ? check_no_arguments(ctx, op) : op_error(ctx, op, "expects a region with at least one block");
}

// The default is written last, but is region 0. So each region that is read takes the place of the first.
static void parse_index_switch(Parser *p) {
    Context *ctx = parser_context(p);
    parse_format(p, "{attrs} {-> type(results)}");
    Array(int64_t) cases = {0};
    Region *first = NULL;
    for (bool is_case = true; is_case;) {
        is_case = accept(p, "case");
        if (is_case)
            array_push(parser_arena(p), &cases, parse_int(p));
        else
            expect(p, "default");
        Loc start = parser_loc(p);
        Region *region = parse_region(p, (Arguments){0});
        if (is_case && region->last->last->loc < start) // its terminator was implied
            parse_error(p, parser_op_loc(p), "expected each case to end in scf.yield");
        if (!first) first = region;
        swap_bodies(first, region);
    }
    set_attr(p, "cases", i64_array_attr(ctx, (Ints){cases.at, cases.count}));
}

static void print_index_switch(Printer *p, const Op *op) {
    print_attrs(p, op, "cases");
    print_format(p, op, " {-> type(results)} ");
    Ints cases = op_ints(op, "cases");
    for (int i = 0; i < cases.count; i++) {
        print_newline(p);
        print_string(p, "case ");
        print_int(p, cases.at[i]);
        print_string(p, " ");
        print_region(p, &op_regions(op)[i + 1], SHOW_TERMINATOR);
    }
    print_newline(p);
    print_format(p, op, "default $default");
}

static int compare_ints(const void *a, const void *b) {
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static bool verify_index_switch(Context *ctx, const Op *op) {
    Ints cases = op_ints(op, "cases");
    if (!check_count(ctx, op, "case values", cases.count, op->region_count - 1)) return false;
    int64_t *sorted = COPY_ARRAY(&ctx->scratch, int64_t, cases.at, cases.count);
    qsort(sorted, (size_t)cases.count, sizeof *sorted, compare_ints);
    for (int i = 0; i < op->region_count; i++)
        if (!check_ending(ctx, op, i, SCF_YIELD, "scf.yield")) return false;
    for (int i = 1; i < cases.count; i++)
        if (sorted[i] == sorted[i - 1]) return op_error(ctx, op, "has two cases for %" PRId64, sorted[i]);
    return check_no_arguments(ctx, op);
}

// scf.parallel (%i, %j) = (%a, %b) to (%c, %d) step (%e, %f) init (%zero) -> f32 {...}
static void parse_parallel(Parser *p) {
    ArgumentList counters = parse_counters(p);
    parse_format(p, "= (%lower) to (%upper) step (%step) {init (%inits)}");
    if (slot_count(p, "step") != counters.count)
        parse_error(p, parser_op_loc(p), "expected a step for each of %d induction variables, found %d", counters.count,
                    slot_count(p, "step"));
    Types results = accept(p, "->") ? parse_result_types(p) : (Types){0};
    set_types(p, "inits", results);
    set_types(p, "results", results);
    parse_region(p, (Arguments){counters.at, counters.count});
    parse_format(p, "{attrs}");
}

static void print_parallel(Printer *p, const Op *op) {
    print_counters(p, op, op_body(op, 0)->arguments.count);
    print_format(p, op, " = (%lower) to (%upper) step (%step) {init (%inits)}");
    print_arrow_results(p, op);
    print_string(p, " ");
    print_region(p, &op_regions(op)[0], SHOW_TERMINATOR);
    print_attrs(p, op, "");
}

static Use *find_bad_step(const Op *op) {
    Uses steps = op_group(op, "step");
    uint64_t step;
    for (int i = 0; i < steps.count; i++)
        if (value_is_splat(steps.at[i].value, &step) && (int64_t)step <= 0) return &steps.at[i];
    return NULL;
}

static bool verify_parallel(Context *ctx, const Op *op) {
    Uses steps = op_group(op, "step");
    if (!steps.count) return op_error(ctx, op, "expects at least one induction variable");
    const Use *bad = find_bad_step(op);
    if (bad)
        return op_error(ctx, op, "expects steps that are positive, but found %" PRId64,
                        attr_int(value_constant(bad->value)));
    return check_count(ctx, op, "lower bounds", op_group(op, "lower").count, steps.count) &&
           check_count(ctx, op, "upper bounds", op_group(op, "upper").count, steps.count) &&
           check_types(ctx, op, "its induction variables", types_of_arguments(ctx, op_body(op, 0)), "its steps",
                       types_of_uses(ctx, steps)) &&
           check_types(ctx, op, "its results", types_of_results(ctx, op), "the initial values",
                       types_of_uses(ctx, op_group(op, "inits")));
}

// Folding may show that a step is not positive. Such a loop may run only if it has no trips, so any step will do.
static Fold fold_parallel(Context *ctx, Op *op) {
    Use *step = find_bad_step(op);
    if (!step) return NO_FOLD;
    const Attr *one = constant_attr(ctx, index_type(ctx), 1);
    OpSpec constant = {ARITH_CONSTANT, .results = TYPES(one->type), .attrs = NAMED({"value", one})};
    use_set(step, insert_before(ctx, op, constant));
    return FOLDED_IN_PLACE;
}

static bool verify_parallel_body(Context *ctx, const Op *op) {
    const Op *reduce = op_body(op, 0)->last;
    return check_count(ctx, op, "reductions", reduce->operand_count, op->result_count) &&
           check_types(ctx, reduce, "its operands", types_of_uses(ctx, op_all_operands(reduce)), "the loop's results",
                       types_of_results(ctx, op));
}

static void parse_reduce(Parser *p) {
    parse_format(p, "{(%operands : type(operands))}");
    for (bool more = next_is(p, "{") && slot_count(p, "operands"); more; more = accept(p, ","))
        parse_region(p, (Arguments){0});
    parse_format(p, "{attrs}");
}

static void print_reduce(Printer *p, const Op *op) {
    if (op->operand_count) print_format(p, op, "(%operands : type(operands))");
    print_string(p, " ");
    for (int i = 0; i < op->region_count; i++) {
        if (i) print_string(p, ", ");
        print_region(p, &op_regions(op)[i], SHOW_ARGUMENTS | SHOW_TERMINATOR);
    }
    print_attrs(p, op, "");
}

static bool verify_reduce(Context *ctx, const Op *op) {
    if (!check_count(ctx, op, "regions", op->region_count, op->operand_count)) return false;
    for (int i = 0; i < op->region_count; i++) {
        const Type *type = op_operand(op, i)->type;
        if (!check_types(ctx, op, "a region's arguments", types_of_arguments(ctx, op_body(op, i)), "its operand",
                         TYPES(type, type)))
            return false;
    }
    return true;
}

static bool verify_reduce_regions(Context *ctx, const Op *op) {
    for (int i = 0; i < op->region_count; i++)
        if (!check_ending(ctx, op, i, SCF_REDUCE_RETURN, "scf.reduce.return")) return false;
    return true;
}

static bool verify_reduce_return(Context *ctx, const Op *op) {
    return op_parent(op)->kind != SCF_REDUCE ||
           check_type(ctx, op, "its operand", op_operand(op, 0)->type, op->block->arguments.at[0]->type);
}

// clang-format off
const OpDef scf_ops[] = {
    {"scf.for", SCF_FOR, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%lower: int|index, %upper: type(lower), %step: type(lower), %inits*, #unsignedCmp?: unit, $body -> %results*",
     "{unsigned #unsignedCmp}", .terminator = SCF_YIELD, .parse = parse_for, .print = print_for,
     .verify = verify_for, .verify_regions = verify_yields},
    {"scf.if", SCF_IF, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%condition: i1, $then, $else? -> %results*",
     "%condition", .terminator = SCF_YIELD, .parse = parse_branches, .print = print_if,
     .verify = check_branches, .verify_regions = verify_yields, .fold = fold_if},
    {"scf.while", SCF_WHILE, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%inits*, $before, $after -> %results*",
     .parse = parse_while, .print = print_while, .verify = verify_while, .verify_regions = verify_while_regions},
    {"scf.condition", SCF_CONDITION, PURE | TERMINATOR,
     "%condition: i1, %operands*",
     "(%condition) {attrs} {%operands : type(operands)}", .parents = {SCF_WHILE}},
    {"scf.yield", SCF_YIELD, PURE | TERMINATOR,
     "%operands*",
     "{attrs} {%operands : type(operands)}",
     .parents = {SCF_FOR, SCF_IF, SCF_WHILE, SCF_EXECUTE_REGION, SCF_INDEX_SWITCH}},
    {"scf.execute_region", SCF_EXECUTE_REGION, RECURSIVE_EFFECTS,
     "#no_inline?: unit, $body -> %results*",
     .parse = parse_execute_region, .print = print_execute_region,
     .verify = verify_execute_region, .verify_regions = verify_yields},
    {"scf.index_switch", SCF_INDEX_SWITCH, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%flag: index, #cases: i64-array, $default, $bodies* -> %results*",
     "%flag", .terminator = SCF_YIELD, .parse = parse_index_switch,
     .print = print_index_switch, .verify = verify_index_switch, .verify_regions = verify_yields},
    {"scf.parallel", SCF_PARALLEL, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%lower*: index, %upper*: index, %step*: index, %inits*, $body -> %results*",
     .terminator = SCF_REDUCE, .parse = parse_parallel, .print = print_parallel,
     .verify = verify_parallel, .verify_regions = verify_parallel_body, .fold = fold_parallel},
    {"scf.reduce", SCF_REDUCE, RECURSIVE_EFFECTS | SINGLE_BLOCK | TERMINATOR,
     "%operands*, $bodies*",
     .parents = {SCF_PARALLEL}, .parse = parse_reduce, .print = print_reduce,
     .verify = verify_reduce, .verify_regions = verify_reduce_regions},
    {"scf.reduce.return", SCF_REDUCE_RETURN, PURE | TERMINATOR,
     "%value",
     "%value {attrs} : type(value)", .parents = {SCF_REDUCE}, .verify = verify_reduce_return},
    {0},
};
// clang-format on
