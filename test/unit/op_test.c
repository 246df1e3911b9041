// Rows and what they drive, on a dialect of the test's own.
#include "dialect/verify.h"
#include "ir/op_def.h"
#include "text/text.h"
#include "unit.h"

enum { TOY_MODULE = 1, TOY_SOURCE, TOY_PICK, TOY_SLICE, TOY_KIND_COUNT };

static const EnumDef mode_enum = {"toy.mode", ENUM_ANGLED, "none all=3 low=1 high", ", "};

static const OpDef toy_ops[] = {
    {"toy.module", TOY_MODULE, SINGLE_BLOCK | NO_TERMINATOR | DEFAULT_DIALECT, "$body", "$body"},
    {"toy.source", TOY_SOURCE, NAMED_RESULTS, "-> %first, %rest*", ": type(results)"},
    {"toy.pick", TOY_PICK, PURE,
     "%lanes: vector<_ x int>, %extra*: index, %mask?: bools(lanes), #mode: toy.mode = none, #exact?: unit"
     " -> %lane: element(lanes)",
     "{exact #exact} %lanes[%extra]{, %mask} {mode<#mode>} {attrs} : type(lanes)"},
    {"toy.slice", TOY_SLICE, PURE, "%at*: index, #places: i64-array, #step?: i32 = 1",
     "[mixed(at, places)] {by #step}"},
    {0},
};

static const Dialects toy = {
    .tables = (const OpDef *const[]){toy_ops, NULL},
    .enums = (const EnumDef *const[]){&mode_enum, NULL},
    .older = (const OlderOp[]){{"toy.choose", TOY_PICK}, {0}},
    .kind_count = TOY_KIND_COUNT,
    .module_kind = TOY_MODULE,
};

static const char sample[] = "module {\n"
                             "  %first, %rest:2 = source : vector<4xi8>, index, vector<4xi1>\n"
                             "  %0 = pick %first[] : vector<4xi8>\n"
                             "  %1 = pick exact %first[%rest#0, %rest#0], %rest#1 mode<all> {note} : vector<4xi8>\n"
                             "  slice [1, %rest#0] by 2\n"
                             "  slice []\n"
                             "}\n\n";

static Op *read_module(Context *ctx, const char *text) {
    context_init(ctx, &toy);
    diag_set_source(&ctx->diag, "test", text_of(text), 1);
    Op *module = parse_module(ctx);
    assert_true(verify_op(ctx, module));
    return module;
}

static const char *printed(Context *ctx, Op *module, bool generic) {
    Buffer out = {&ctx->arena};
    print_module(ctx, module, &out, (PrintOptions){generic});
    return buffer_text(&out).at;
}

TEST(one_format_reads_and_prints) {
    Context ctx, again;
    Op *module = read_module(&ctx, sample);
    assert_string_equal(printed(&ctx, module, false), sample);
    assert_string_equal(printed(&again, read_module(&again, printed(&ctx, module, true)), false), sample);
    context_destroy(&again);
    context_destroy(&ctx);
}

TEST(slots_are_read_by_name) {
    Context ctx;
    Op *source = op_body(read_module(&ctx, sample), 0)->first, *plain = source->next, *full = plain->next;
    assert_null(op_value(plain, "mask"));
    assert_int_equal(op_int(plain, "mode"), 0);
    assert_null(op_attr(plain, "exact"));
    assert_ptr_equal(op_result(plain, 0)->type, integer_type(&ctx, 8));
    assert_int_equal(op_group(full, "extra").count, 2);
    assert_ptr_equal(op_value(full, "mask"), op_result(source, 2));
    assert_int_equal(op_int(full, "mode"), 3);
    assert_non_null(op_attr(full, "note"));
    assert_true(ints_equal(op_ints(full->next, "places"), INTS(1, DYNAMIC)));
    assert_int_equal(op_int(full->next->next, "step"), 1);
    context_destroy(&ctx);
}

TEST(a_created_op_is_checked_by_its_row) {
    Context ctx;
    Op *module = read_module(&ctx, "%v:2 = toy.source : vector<4xi8>, vector<4xi1> toy.choose %v#0[] : vector<4xi8>");
    Block *body = op_body(module, 0);
    Value *lanes = op_result(body->first, 0), *mask = op_result(body->first, 1);
    Op *pick = op_create(&ctx, &(OpSpec){TOY_PICK, 0, VALUES(lanes, mask), INTS(1, 0, 1), TYPES(lanes->type->element),
                                         NAMED({"mode", enum_attr(&ctx, &mode_enum, 2)})});
    block_insert(body, NULL, pick);
    assert_true(verify_op(&ctx, module));
    assert_non_null(strstr(printed(&ctx, module, false), "%1 = pick %first[], %rest mode<high> : vector<4xi8>"));
    use_set(&op_group(pick, "mask").at[0], lanes);
    assert_false(verify_op(&ctx, module));
    context_destroy(&ctx);
}

TEST(a_clone_stands_apart) {
    Context ctx;
    Op *module = read_module(&ctx, sample), *copy = op_clone(&ctx, module, &(Table){0});
    Op *pick = op_body(module, 0)->first->next;
    op_set_attr(&ctx, pick, "b", unit_attr(&ctx));
    op_set_attr(&ctx, pick, "a", bool_attr(&ctx, true));
    assert_non_null(strstr(printed(&ctx, module, false), "pick %first[] {a = true, b} :"));
    assert_true(verify_op(&ctx, copy));
    assert_string_equal(printed(&ctx, copy, false), sample);
    context_destroy(&ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_format_reads_and_prints),
        cmocka_unit_test(slots_are_read_by_name),
        cmocka_unit_test(a_created_op_is_checked_by_its_row),
        cmocka_unit_test(a_clone_stands_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
