// scf.forall: a nest of loops whose trips may run in any order.
//
//   scf.forall (%i, %j) in (4, %n) {...}
//   scf.forall (%i) = (%first) to (%n) step (8) shared_outs(%tile = %tensor) -> (tensor<?xf32>) {...}
#include "dialect/dialects.h"
#include "dialect/nest.h"
#include "dialect/structured.h"

MixedList forall_list(const Op *forall, LoopPart part) {
    static const char *const constants[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
    static const char *const operands[] = {"lower", "upper", "step"};
    return op_mixed_list(forall, constants[part], operands[part]);
}

static const Attr *repeated(Parser *p, int64_t number, int count) {
    int64_t *numbers = NEW_ARRAY(parser_arena(p), int64_t, count);
    for (int i = 0; i < count; i++) numbers[i] = number;
    return i64_array_attr(parser_context(p), (Ints){numbers, count});
}

static void parse_forall(Parser *p) {
    ArgumentList arguments = parse_counters(p);
    int rank = arguments.count;
    if (accept(p, "in")) {
        parse_format(p, "(mixed(upper, staticUpperBound))");
        set_attr(p, "staticLowerBound", repeated(p, 0, rank));
        set_attr(p, "staticStep", repeated(p, 1, rank));
    } else {
        parse_format(p, "= (mixed(lower, staticLowerBound)) to (mixed(upper, staticUpperBound))"
                        " step (mixed(step, staticStep))");
    }
    if (accept(p, "shared_outs")) parse_carried(p, &arguments, "shared_outs");
    parse_region(p, (Arguments){arguments.at, arguments.count});
    parse_format(p, "{attrs}");
}

static bool all_are(Ints numbers, int64_t wanted) {
    for (int i = 0; i < numbers.count; i++)
        if (numbers.at[i] != wanted) return false;
    return true;
}

static void print_forall(Printer *p, const Op *op) {
    int rank = op_ints(op, "staticStep").count;
    print_counters(p, op, rank);
    if (all_are(op_ints(op, "staticLowerBound"), 0) && all_are(op_ints(op, "staticStep"), 1))
        print_format(p, op, " in (mixed(upper, staticUpperBound))");
    else
        print_format(p, op,
                     " = (mixed(lower, staticLowerBound)) to (mixed(upper, staticUpperBound))"
                     " step (mixed(step, staticStep))");
    if (op->result_count) {
        print_string(p, " shared_outs");
        print_assignments(p, op, rank);
        print_format(p, op, " -> (type(results))");
    }
    print_body(p, op, 0);
    print_attrs(p, op, "staticLowerBound staticUpperBound staticStep");
}

static bool verify_forall(Context *ctx, const Op *op) {
    int rank = op_ints(op, "staticUpperBound").count;
    for (LoopPart part = LOWER_BOUND; part <= STEP; part++) {
        MixedList list = forall_list(op, part);
        if (!check_count(ctx, op, "lower bounds and steps", list.constants.count, rank)) return false;
        if (!check_count(ctx, op, "dynamic bounds and steps", list.operands.count, count_dynamic(list.constants)))
            return false;
    }
    const Attr *mapping = op_attr(op, "mapping");
    if (mapping && mapping->elements.count && mapping->elements.count < rank)
        return check_count(ctx, op, "entries of its mapping", mapping->elements.count, rank);

    Types shared = types_of_uses(ctx, op_group(op, "inits")), arguments = types_of_arguments(ctx, op_body(op, 0));
    return check_count(ctx, op, "arguments of its body", arguments.count, rank + shared.count) &&
           check_counters(ctx, op, rank) &&
           check_types(ctx, op, "its results", types_of_results(ctx, op), "its shared_outs", shared) &&
           check_types(ctx, op, "its last arguments", (Types){arguments.at + rank, shared.count}, "its shared_outs",
                       shared);
}

// What may stand here, such as tensor.parallel_insert_slice, has no row.
static bool verify_in_parallel(Context *ctx, const Op *op) {
    for_each_op (nested, op_body(op, 0))
        if (nested->kind) return op_error(ctx, op, "may hold only ops that combine the trips' results");
    return check_no_arguments(ctx, op);
}

// clang-format off
const OpDef scf_forall_ops[] = {
    {"scf.forall", SCF_FORALL, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%lower*: index, %upper*: index, %step*: index, %inits*: tensor, #staticLowerBound: i64-array,"
     " #staticUpperBound: i64-array, #staticStep: i64-array, #mapping?: array, $body -> %results*",
     .terminator = SCF_IN_PARALLEL, .parse = parse_forall, .print = print_forall, .verify = verify_forall},
    {"scf.forall.in_parallel", SCF_IN_PARALLEL, RECURSIVE_EFFECTS | TERMINATOR | SINGLE_BLOCK | NO_TERMINATOR | GRAPH_REGION,
     "$body",
     "$body {attrs}", .parents = {SCF_FORALL}, .verify = verify_in_parallel},
    {0},
};
// clang-format on
