// The check of rewrites must catch patterns that are wrong on purpose, and let those pass that only look wrong.
#include <stdio.h>

#include "dialect/dialects.h"
#include "dialect/verify.h"
#include "interp/interp.h"
#include "rewrite/build.h"
#include "text/text.h"
#include "unit.h"

typedef bool Rewrite(Rewriter *rw, Op *op);

typedef struct {
    Context ctx;
    char messages[1 << 14];
    const Call *given;
    jmp_buf exit;
} Session;

static void keep_message(void *user, Severity severity, Position position, const char *message) {
    char *messages = ((Session *)user)->messages;
    size_t used = strlen(messages);
    const char *label = severity == SEVERITY_ERROR ? "error" : severity == SEVERITY_WARNING ? "warning" : "note";
    snprintf(messages + used, sizeof((Session *)user)->messages - used, "%d: %s: %s\n", position.line, label, message);
}

static void verify_or_leave(Session *session, Op *before, Op *after) {
    session->ctx.diag.exit = &session->exit;
    if (!setjmp(session->exit)) verify_rewrite(&session->ctx, before, after, "the pattern", USUAL_WORK, session->given);
}

// Applies one pattern, which must change the function, and looks for `expected` among the messages. NULL expects none.
static void check_on(const Call *given, const char *source, int kind, Rewrite *rewrite, const char *expected) {
    Session session = {.given = given};
    Context *ctx = &session.ctx;
    context_init(ctx, &all_dialects);
    ctx->diag.handler = keep_message;
    ctx->diag.user = &session;
    diag_set_source(&ctx->diag, "test", text_of(source), 1);
    Op *module = parse_module(ctx);
    assert_true(verify_op(ctx, module));
    Op *before = op_clone(ctx, module, &(Table){0});
    RewriteLog log = {.counts = true};
    apply_patterns(ctx, module, PATTERN_SETS({(Pattern[]){{"pattern", kind, rewrite}, {0}}}), &log);
    bool has_fired = false;
    for (int i = 0; i < log.tallies.count; i++) has_fired |= !strcmp(log.tallies.at[i].name, "pattern");
    assert_true(has_fired && verify_op(ctx, module));
    verify_or_leave(&session, before, module);
    context_destroy(ctx);
    if (expected ? !strstr(session.messages, expected) : session.messages[0])
        fail_msg("expected '%s', but found:\n%s", expected ? expected : "", session.messages);
}

static void check(const char *source, int kind, Rewrite *rewrite, const char *expected) {
    check_on(NULL, source, kind, rewrite, expected);
}

static const Type *result_type(const Op *op) { return op_result(op, 0)->type; }
static bool to_first_operand(Rewriter *rw, Op *op) { return replace_op(rw, op, op_operand(op, 0)); }
static bool to_zero(Rewriter *rw, Op *op) { return replace_op(rw, op, build_constant(rw, result_type(op), 0)); }
static bool to_poison(Rewriter *rw, Op *op) { return replace_op(rw, op, build_poison(rw, result_type(op))); }

// The three miscompiles of MLIR 22

static bool to_usmmla(Rewriter *rw, Op *op, int lhs_extension, int rhs_extension) {
    const Type *byte = integer_type(rw->ctx, 8);
    Value *lhs = build_flatten(rw, build_cast(rw, lhs_extension, op_operand(op_operand(op, 0)->op, 0), byte));
    Value *rhs = build_flatten(rw, build_cast(rw, rhs_extension, op_operand(op_operand(op, 1)->op, 0), byte));
    Value *acc = build_flatten(rw, op_operand(op, 2));
    Value *product = build(rw, NEON_USMMLA, acc->type, VALUES(acc, lhs, rhs));
    return replace_op(rw, op, build_shape_cast(rw, product, result_type(op)));
}

static bool with_own_signs(Rewriter *rw, Op *op) { return to_usmmla(rw, op, ARITH_EXTUI, ARITH_EXTSI); }
static bool with_each_others_sign(Rewriter *rw, Op *op) { return to_usmmla(rw, op, ARITH_EXTSI, ARITH_EXTUI); }

#define ROWS_BY_ROWS                                                                       \
    "{indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, " \
    "affine_map<(m, n, k) -> (m, n)>], iterator_types = [\"parallel\", \"parallel\", \"reduction\"]}"

TEST(narrow_operands_extended_with_each_others_sign) {
    const char *source = "!a = vector<2x8xi4> !b = vector<2x8xi32> !c = vector<2x2xi32>\n"
                         "func.func @f(%a: !a, %b: !a, %c: !c) -> !c {\n"
                         "  %x = arith.extui %a : !a to !b\n"
                         "  %y = arith.extsi %b : !a to !b\n"
                         "  %r = vector.contract " ROWS_BY_ROWS " %x, %y, %c : !b, !b into !c\n"
                         "  return %r : !c\n}";
    check(source, VECTOR_CONTRACT, with_own_signs, NULL);
    check(source, VECTOR_CONTRACT, with_each_others_sign,
          "2: error: the pattern has changed what @f does at vscale 1: lane [0, 0] of result 0 was ");
}

static bool to_collapsed_read(Rewriter *rw, Op *op, int64_t index_scale) {
    Context *ctx = rw->ctx;
    if (result_type(op)->rank == 1) return false;
    const Type *element = result_type(op)->element, *index = index_type(ctx);
    Value *flat = build_with(rw, MEMREF_COLLAPSE_SHAPE, memref_type(ctx, INTS(DYNAMIC), element, NULL, NULL),
                             VALUES(op_operand(op, 0)), "reassociation",
                             array_attr(ctx, SPAN_OF(Attrs, const Attr *, i64_list_attr(ctx, INTS(0, 1)))));
    Value *start =
        build(rw, ARITH_MULI, index, VALUES(op_operand(op, 1), build_constant(rw, index, (uint64_t)index_scale)));
    Value *read = build(rw, VECTOR_LOAD, vector_type(ctx, INTS(4), 1, element), VALUES(flat, start));
    return replace_op(rw, op, build_shape_cast(rw, read, result_type(op)));
}

static bool with_scaled_index(Rewriter *rw, Op *op) { return to_collapsed_read(rw, op, 2); }
static bool with_same_index(Rewriter *rw, Op *op) { return to_collapsed_read(rw, op, 1); }

TEST(a_collapsed_read_that_keeps_its_index) {
    const char *source = "func.func @f(%m: memref<?x2xi32>, %row: index, %pad: i32) -> vector<[2]x2xi32> {\n"
                         "  %c0 = arith.constant 0 : index\n"
                         "  %r = vector.transfer_read %m[%row, %c0], %pad {in_bounds = [true, true]}\n"
                         "    : memref<?x2xi32>, vector<[2]x2xi32>\n"
                         "  return %r : vector<[2]x2xi32>\n}";
    check(source, VECTOR_TRANSFER_READ, with_scaled_index, NULL);
    check(source, VECTOR_TRANSFER_READ, with_same_index, "of result 0 was ");
    check(source, VECTOR_TRANSFER_READ, with_same_index, "note: argument 0 has offset = 0 sizes = [");
}

// 1536 + x has x in its low bits for as long as the sum is below 2048.
static bool to_biased_bits(Rewriter *rw, Op *op) {
    const Type *half = result_type(op), *bits = integer_type(rw->ctx, 16);
    Value *sum = build(rw, LLVM_ADD, bits,
                       VALUES(build_cast(rw, LLVM_ZEXT, op_operand(op, 0), bits), build_constant(rw, bits, 0x6600)));
    Value *biased = build_cast(rw, LLVM_BITCAST, sum, half);
    return replace_op(rw, op, build(rw, LLVM_FSUB, half, VALUES(biased, build_constant(rw, half, 0x6600))));
}

TEST(uitofp_of_a_source_that_is_too_wide) {
    check("func.func @f(%x: i9) -> f16 { %r = llvm.uitofp %x : i9 to f16 return %r : f16 }", LLVM_UITOFP,
          to_biased_bits, NULL);
    check("func.func @f(%x: i10) -> f16 { %r = llvm.uitofp %x : i10 to f16 return %r : f16 }", LLVM_UITOFP,
          to_biased_bits, "1: note: argument 0 is -");
}

// What is compared, and on which inputs

TEST(edge_values_are_among_the_inputs) {
    check("func.func @f(%x: f32) -> f32 { %zero = arith.constant 0.0 : f32\n"
          "  %r = arith.addf %x, %zero : f32 return %r : f32 }",
          ARITH_ADDF, to_first_operand, "result 0 was 0 and is now -0\n1: note: argument 0 is -0\n");
    check("func.func @f(%x: f64) -> i1 { %r = arith.cmpf une, %x, %x : f64 return %r : i1 }", ARITH_CMPF, to_zero,
          "nan\n");
    check("func.func @f(%x: i64) -> i1 { %zero = arith.constant 0 : i64 %size = math.absi %x : i64\n"
          "  %r = arith.cmpi slt, %size, %zero : i64 return %r : i1 }",
          ARITH_CMPI, to_zero, "argument 0 is -9223372036854775808");
}

static bool to_one(Rewriter *rw, Op *op) { return replace_op(rw, op, build_constant(rw, result_type(op), 1)); }

TEST(a_given_input_finds_what_generated_ones_miss) {
    const char *source = "func.func private @is_key(%x: i32) -> i1 { %key = arith.constant 123456 : i32\n"
                         "  %r = arith.cmpi eq, %x, %key : i32 return %r : i1 }\n"
                         "func.func @f(%x: i32) -> i1 { %r = call @is_key(%x) : (i32) -> i1 return %r : i1 }";
    check(source, ARITH_CMPI, to_zero, NULL);
    check_on(&(Call){.inputs = {&(Input){"123456"}, 1}, .vscale = 1}, source, ARITH_CMPI, to_zero,
             "what @f does at vscale 1: result 0 was 1 and is now 0\n3: note: that is on the inputs that were given");
}

TEST(several_vscales_are_tried) {
    check("func.func @f() -> index { %r = vector.vscale return %r : index }", VECTOR_VSCALE, to_one,
          "at vscale 2: result 0 was 2 and is now 1");
}

TEST(memory_and_output_are_compared) {
    check("func.func @f(%m: memref<4xi8>, %x: i8) { affine.store %x, %m[3] : memref<4xi8> return }", AFFINE_STORE,
          erase_op, "element [3] of argument 0 was ");
    check("func.func @f(%p: !llvm.ptr, %x: i8) { llvm.store %x, %p : i8, !llvm.ptr return }", LLVM_STORE, erase_op,
          "element [0] of argument 0 was ");
    check("memref.global @g : memref<i8> = dense<100>\n"
          "func.func @f(%x: i8) { %g = memref.get_global @g : memref<i8> memref.store %x, %g[] : memref<i8> return }",
          MEMREF_STORE, erase_op, " and is now 100");
    check("func.func @f(%m: memref<?xi8>) -> memref<?xi8> { %c0 = arith.constant 0 : index\n"
          "  %n = memref.dim %m, %c0 : memref<?xi8> %r = memref.alloc(%n) : memref<?xi8> return %r : memref<?xi8> }",
          MEMREF_DIM, to_one, "result 0 had offset = 0 sizes = [16] strides = [1] and now has offset = 0 sizes = [1]");
    const char *printing =
        "func.func @f(%x: i8) { %y = math.absi %x : i8 vector.print %x : i8 vector.print %y : i8 return }";
    check(printing, MATH_ABSI, to_first_operand, "number 1 on line 2 of the output was ");
    check(printing, VECTOR_PRINT, erase_op, "the output differs from line 1 on");
}

static bool to_value_stored_first(Rewriter *rw, Op *op) { return replace_op(rw, op, op_operand(op->block->first, 0)); }

TEST(memrefs_overlap_unless_they_promise_not_to) {
#define TWO_STORES(attributes)                                                              \
    "func.func @f(%a: memref<i8> " attributes ", %b: memref<i8>, %x: i8, %y: i8) -> i8 {\n" \
    "  memref.store %x, %a[] : memref<i8> memref.store %y, %b[] : memref<i8>\n"             \
    "  %r = memref.load %a[] : memref<i8> return %r : i8 }"
    check(TWO_STORES(""), MEMREF_LOAD, to_value_stored_first, "result 0 was ");
    check(TWO_STORES("{llvm.noalias}"), MEMREF_LOAD, to_value_stored_first, NULL);
}

static bool without_flags(Rewriter *rw, Op *op) {
    if (!op_int(op, "overflowFlags")) return false;
    return replace_op(rw, op, build(rw, op->kind, result_type(op), VALUES(op_operand(op, 0), op_operand(op, 1))));
}

TEST(poison_may_be_refined_but_not_made) {
    const char *source =
        "func.func @f(%x: i8, %y: i8) -> i8 { %r = arith.addi %x, %y overflow<nsw> : i8 return %r : i8 }";
    check(source, ARITH_ADDI, without_flags, NULL);
    check(source, ARITH_ADDI, to_poison, " and is now poison");
    check("func.func @f() -> i8 { %r = ub.poison : i8 return %r : i8 }", UB_POISON, to_one, NULL);
}

TEST(undefined_bits_may_be_refined_but_not_the_others) {
    const char *source = "func.func @f() -> i8 { %m = memref.alloca() : memref<i8> %high = arith.constant -16 : i8\n"
                         "  %old = memref.load %m[] : memref<i8> %r = arith.andi %old, %high : i8 return %r : i8 }";
    check(source, ARITH_ANDI, to_zero, NULL);
    check(source, ARITH_ANDI, to_one, "result 0 was 0b????0000 and is now 1");
    check(source, ARITH_ANDI, to_first_operand, "result 0 was 0b????0000 and is now 0b????????");
    check(source, MEMREF_LOAD, to_poison, " and is now poison");
}

static bool promise_more(Rewriter *rw, Op *op) {
    if (op_attr(op, "alignment")) return false;
    op_set_attr(rw->ctx, op, "alignment", i64_attr(rw->ctx, 16));
    return op_changed(rw, op);
}

TEST(a_new_promise_of_alignment_is_judged_and_an_old_one_is_no_obstacle) {
    check("func.func @f(%m: memref<?xi8>, %i: index) -> i8 { %r = memref.load %m[%i] : memref<?xi8> return %r : i8 }",
          MEMREF_LOAD, promise_more, "promises an alignment of 16");
    const char *promising = "func.func @f(%m: memref<4xi8>) -> i8 { %c1 = arith.constant 1 : index\n"
                            "  %x = memref.load %m[%c1] {alignment = 64} : memref<4xi8>\n"
                            "  %r = math.absi %x : i8 return %r : i8 }";
    check(promising, MATH_ABSI, to_first_operand, "result 0 was ");
}

TEST(a_new_fault_is_an_error_and_an_old_one_is_not) {
    const char *source = "func.func @f(%x: i8, %y: i8) -> i8 { %one = arith.constant 1 : i8\n"
                         "  %divisor = arith.maxui %y, %one : i8\n"
                         "  %r = arith.divui %x, %divisor : i8 return %r : i8 }";
    check(source, ARITH_MAXUI, to_first_operand, "it now goes wrong\n3: note: 'arith.divui' op divides ");
    check("func.func @f(%x: i8) -> i8 { %y = math.absi %x : i8 %r = arith.divui %y, %y : i8\n"
          "  %s = arith.remui %r, %x : i8 return %s : i8 }",
          MATH_ABSI, to_first_operand, NULL);
}

static bool to_bfmmla(Rewriter *rw, Op *op, bool swapped) {
    Value *acc = build_flatten(rw, op_operand(op, 2));
    Value *lhs = build_flatten(rw, op_operand(op, swapped)), *rhs = build_flatten(rw, op_operand(op, !swapped));
    return replace_op(rw, op,
                      build_shape_cast(rw, build(rw, NEON_BFMMLA, acc->type, VALUES(acc, lhs, rhs)), result_type(op)));
}

static bool to_right_bfmmla(Rewriter *rw, Op *op) { return to_bfmmla(rw, op, false); }
static bool to_swapped_bfmmla(Rewriter *rw, Op *op) { return to_bfmmla(rw, op, true); }

TEST(bfmmla_may_round_in_its_own_way_and_no_more) {
    const char *source = "!a = vector<2x4xbf16> !c = vector<2x2xf32>\n"
                         "func.func @f(%a: !a, %b: !a, %c: !c) -> !c {\n"
                         "  %r = vector.contract " ROWS_BY_ROWS " %a, %b, %c : !a, !a into !c return %r : !c }";
    check(source, VECTOR_CONTRACT, to_right_bfmmla, NULL);
    check(source, VECTOR_CONTRACT, to_swapped_bfmmla, "lane [0, 1] of result 0 was ");
}

static bool to_uncorrected_division(Rewriter *rw, Op *op) {
    const Type *single = float_type(rw->ctx, FLOAT_F32);
    Value *reciprocal =
        build(rw, NVVM_RCP_APPROX, single, VALUES(build_cast(rw, LLVM_FPEXT, op_operand(op, 1), single)));
    Value *rounded = build_cast(rw, LLVM_FPTRUNC, reciprocal, result_type(op));
    return replace_op(rw, op, build(rw, LLVM_FMUL, result_type(op), VALUES(op_operand(op, 0), rounded)));
}

TEST(an_f16_division_may_not_be_off_by_one_unit) {
    check("func.func @f(%a: f16, %b: f16) -> f16 { %r = llvm.fdiv %a, %b : f16 return %r : f16 }", LLVM_FDIV,
          to_uncorrected_division, "result 0 was ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_operands_extended_with_each_others_sign),
        cmocka_unit_test(a_collapsed_read_that_keeps_its_index),
        cmocka_unit_test(uitofp_of_a_source_that_is_too_wide),
        cmocka_unit_test(edge_values_are_among_the_inputs),
        cmocka_unit_test(a_given_input_finds_what_generated_ones_miss),
        cmocka_unit_test(several_vscales_are_tried),
        cmocka_unit_test(memory_and_output_are_compared),
        cmocka_unit_test(memrefs_overlap_unless_they_promise_not_to),
        cmocka_unit_test(poison_may_be_refined_but_not_made),
        cmocka_unit_test(undefined_bits_may_be_refined_but_not_the_others),
        cmocka_unit_test(a_new_promise_of_alignment_is_judged_and_an_old_one_is_no_obstacle),
        cmocka_unit_test(a_new_fault_is_an_error_and_an_old_one_is_not),
        cmocka_unit_test(bfmmla_may_round_in_its_own_way_and_no_more),
        cmocka_unit_test(an_f16_division_may_not_be_off_by_one_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
