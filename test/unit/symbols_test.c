#include "aarch64/target.h"
#include "dialect/dialects.h"
#include "dialect/verify.h"
#include "lower/lower.h"
#include "text/text.h"
#include "unit.h"

static void count_malloc(void *count, const LirSymbol *symbol) { *(int *)count += text_is(symbol->name, "malloc"); }
static LirFunction *select_nothing(void *user, const LirFunction *fn) { return (void)user, (LirFunction *)fn; }
static void write_nothing(void *user, const LirFunction *fn, const struct RegisterAllocation *allocation) {
    (void)user, (void)fn, (void)allocation;
}

TEST(the_target_hears_of_a_libc_function_once_beside_its_declaration) {
    Context ctx;
    context_init(&ctx, &all_dialects);
    diag_set_source(&ctx.diag, "test",
                    text_of("func.func private @malloc(index) -> !llvm.ptr\n"
                            "func.func @f(%n: index) {\n"
                            "  %p = call @malloc(%n) : (index) -> !llvm.ptr\n"
                            "  %a = memref.alloc(%n) : memref<?xi8>\n"
                            "  %b = memref.alloc(%n) : memref<?xi8>\n"
                            "  %c = memref.alloc(%n) : memref<?xi8>\n"
                            "  return\n"
                            "}\n"),
                    1);
    Op *module = parse_module(&ctx);
    assert_true(verify_op(&ctx, module));
    A64Target target = a64_target(&a64_elf, a64_cpus.at, 0);
    int count = 0;
    LirPipeline pipeline = {select_nothing, .write = write_nothing, .user = &count};
    lower_module(&ctx, module, &(LowerOptions){&target.lir, .pipeline = pipeline, .declare = count_malloc});
    assert_int_equal(count, 2);
    context_destroy(&ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_hears_of_a_libc_function_once_beside_its_declaration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
