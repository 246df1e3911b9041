// Every op in the table runs, but for those that are listed here.
#include "dialect/dialects.h"
#include "interp/machine.h"
#include "ir/op_info.h"
#include "unit.h"

static bool is_exempt(const OpDef *row) {
    static const char *const prefixes[] = {"builtin.", "transform.", "gpu.", "nvvm.", "nvgpu.", "llvm.inline_asm"};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(text_of(row->name), prefixes[i])) return true;
    return row->traits & SYMBOL; // functions and globals are only referred to
}

// Enough of an op to ask what it means. A call names its callee.
static const Op *op_of_row(Context *ctx, const OpDef *row) {
    Op *op = op_allocate(ctx, info_of_kind(ctx, row->kind), 0, 0, 0, 0);
    if (row->kind == LLVM_CALL)
        op_set_attr(ctx, op, "callee", intern_attr(ctx, &(Attr){ATTR_SYMBOL, .text = text_of("f")}));
    return op;
}

TEST(every_op_that_is_promised_to_run_has_a_meaning) {
    Context ctx;
    context_init(&ctx, &all_dialects);
    int count = 0;
    for (const OpDef *const *table = all_dialects.tables; *table; table++)
        for (const OpDef *row = *table; row->name; row++, count++)
            if (!is_exempt(row) && !meaning_of(op_of_row(&ctx, row))) fail_msg("%s has no meaning", row->name);
    assert_int_equal(count, OP_KIND_COUNT - 1);
    context_destroy(&ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_op_that_is_promised_to_run_has_a_meaning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
