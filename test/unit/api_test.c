// The promises of vrw.h.
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#include "unit.h"
#include "whole_job.h"

typedef struct {
    VrwCompiler *compiler;
    int errors, line, column;
    char message[256], file_name[32], source_line[64];
} Client;

static void remember(void *user, const VrwDiagnostic *diagnostic) {
    Client *client = user;
    if (diagnostic->severity != VRW_SEVERITY_ERROR) return;
    *client = (Client){client->compiler, client->errors + 1, diagnostic->line, diagnostic->column};
    snprintf(client->message, sizeof client->message, "%s", diagnostic->message);
    snprintf(client->file_name, sizeof client->file_name, "%s", diagnostic->file_name ? diagnostic->file_name : "none");
    if (diagnostic->line)
        snprintf(client->source_line, sizeof client->source_line, "%.*s", (int)diagnostic->source_line_size,
                 diagnostic->source_line);
}

static int with_job_parsed(void **state) {
    Client *client = *state = test_calloc(1, sizeof *client);
    client->compiler = vrw_create(remember, client);
    return (int)vrw_parse(client->compiler, "job.mlir", job_program, strlen(job_program));
}

static int destroy_client(void **state) {
    vrw_destroy(((Client *)*state)->compiler);
    test_free(*state);
    return 0;
}

static uint64_t emitted(Client *client, const char *format) {
    JobResult result = {0};
    assert_int_equal(vrw_emit(client->compiler, format, hash_output, &result), VRW_OK);
    return result.hash;
}

TEST(a_diagnostic_has_its_place) {
    Client *client = *state;
    const char *text = "\n  func.func @f(%a: i32, %a: i32) {\nreturn\n}";
    assert_int_equal(vrw_set_option(client->compiler, "first-line", "10"), VRW_OK);
    assert_int_equal(vrw_parse(client->compiler, "twice.mlir", text, strlen(text)), VRW_ERROR);
    assert_string_equal(client->file_name, "twice.mlir");
    assert_int_equal(client->line, 11);
    assert_int_equal(client->column, 25);
    assert_string_equal(client->source_line, "  func.func @f(%a: i32, %a: i32) {");
    assert_int_equal(vrw_apply(client->compiler, "cse", NULL), VRW_MISUSE);
}

TEST(text_needs_no_zero_byte_after_it) {
    Client *client = *state;
    for (size_t size = 1; size < sizeof job_program; size++) {
        char *text = memcpy(malloc(size), job_program, size);
        VrwStatus status = vrw_parse(client->compiler, NULL, text, size);
        assert_int_equal(status, vrw_parse(client->compiler, NULL, job_program, size));
        free(text);
    }
    assert_int_equal(vrw_parse(client->compiler, NULL, NULL, 0), VRW_OK);
    assert_int_equal(vrw_parse(client->compiler, NULL, "", VRW_MAX_TEXT_SIZE + 1), VRW_ERROR);
}

TEST(borrowed_text_needs_a_zero_byte_and_is_not_read_past_it) {
    Client *client = *state;
    for (size_t size = 1; size < sizeof job_program - 1; size++) {
        char *text = memcpy(calloc(size + 1, 1), job_program, size);
        assert_int_equal(vrw_set_option(client->compiler, "borrow-text", "false"), VRW_OK);
        VrwStatus status = vrw_parse(client->compiler, NULL, text, size);
        assert_int_equal(vrw_set_option(client->compiler, "borrow-text", NULL), VRW_OK);
        assert_int_equal(vrw_parse(client->compiler, NULL, text, size), status);
        assert_int_equal(vrw_parse(client->compiler, NULL, job_program, size), VRW_MISUSE);
        assert_int_equal(vrw_apply(client->compiler, "cse", NULL), status ? VRW_MISUSE : VRW_OK);
        free(text);
    }
}

TEST(the_text_may_go_once_it_is_parsed) {
    Client *client = *state;
    char text[] = "func.func @f(%a: i32) {\n  return\n}";
    assert_int_equal(vrw_parse(client->compiler, NULL, text, strlen(text)), VRW_OK);
    memset(text, '\n', strlen(text));
    assert_int_equal(vrw_run(client->compiler, "@f", hash_output, &(JobResult){0}, NULL), VRW_ERROR);
    assert_string_equal(client->source_line, "func.func @f(%a: i32) {");
    assert_non_null(strstr(client->message, "takes arguments"));
}

TEST(data_holds_until_it_is_taken_away) {
    Client *client = *state;
    const char *text = "func.func @main(%a: i32) -> i32 { return %a : i32 }";
    VrwInput input = {"42"};
    int status = 0;
    assert_int_equal(vrw_set_data(client->compiler, &(VrwData){.inputs = &input, .input_count = 1}), VRW_OK);
    assert_int_equal(vrw_set_data(client->compiler, &(VrwData){.input_count = 1}), VRW_MISUSE);
    assert_int_equal(vrw_parse(client->compiler, NULL, text, strlen(text)), VRW_OK);
    assert_int_equal(vrw_run(client->compiler, NULL, hash_output, &(JobResult){0}, &status), VRW_OK);
    assert_int_equal(status, 42);
    assert_int_equal(vrw_set_data(client->compiler, NULL), VRW_OK);
    assert_int_equal(vrw_run(client->compiler, NULL, hash_output, &(JobResult){0}, NULL), VRW_ERROR);
}

TEST(the_callers_rounding_mode_is_neither_used_nor_lost) {
    Client *client = *state;
    const char *text = "func.func @main() -> i32 {\n"
                       "  %one = arith.constant 1.0 : f64\n"
                       "  %tiny = arith.constant 1.0e-30 : f64\n"
                       "  %sum = arith.addf %one, %tiny : f64\n"
                       "  %more = arith.cmpf ogt, %sum, %one : f64\n"
                       "  %status = arith.extui %more : i1 to i32\n"
                       "  return %status : i32\n"
                       "}";
    int is_rounded_up = -1;
    fesetround(FE_UPWARD);
    vrw_parse(client->compiler, NULL, text, strlen(text));
    vrw_run(client->compiler, NULL, hash_output, &(JobResult){0}, &is_rounded_up);
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(is_rounded_up, 0);
    assert_int_equal(mode, FE_UPWARD);
}

TEST(a_misuse_changes_nothing) {
    Client *client = *state;
    uint64_t before = emitted(client, "aarch64");
    assert_int_equal(vrw_apply(client->compiler, "canonicalise", NULL), VRW_MISUSE);
    assert_string_equal(client->message, "unknown step 'canonicalise'; did you mean 'canonicalize'?");
    assert_string_equal(client->file_name, "none");
    assert_int_equal(vrw_apply(client->compiler, "lower-vector-transpose", "sideways"), VRW_MISUSE);
    assert_int_equal(vrw_apply(client->compiler, NULL, NULL), VRW_MISUSE);
    assert_int_equal(vrw_set_option(client->compiler, "mcpu", "abacus"), VRW_MISUSE);
    assert_int_equal(vrw_set_option(client->compiler, "mcpu", NULL), VRW_MISUSE);
    assert_int_equal(vrw_set_option(client->compiler, "mattr", "+dotprod,+warp"), VRW_MISUSE);
    assert_int_equal(vrw_set_option(client->compiler, "g", "perhaps"), VRW_MISUSE);
    assert_int_equal(vrw_emit(client->compiler, "mlir", NULL, NULL), VRW_MISUSE);
    assert_int_equal(vrw_parse(client->compiler, NULL, NULL, 1), VRW_MISUSE);
    assert_int_equal(client->errors, 9);
    assert_int_equal(emitted(client, "aarch64"), before);
}

TEST(emitting_and_running_leave_the_module_as_it_was) {
    Client *client = *state;
    uint64_t text = emitted(client, "mlir"), for_gpu = emitted(client, "ptx"), plain = emitted(client, "aarch64");
    assert_int_equal(vrw_set_option(client->compiler, "mcpu", "neoverse-v2"), VRW_OK);
    assert_int_equal(vrw_set_option(client->compiler, "mattr", "-sve"), VRW_OK);
    assert_int_not_equal(emitted(client, "aarch64"), plain);
    assert_int_equal(vrw_run(client->compiler, NULL, hash_output, &(JobResult){0}, NULL), VRW_OK);
    assert_int_equal(emitted(client, "mlir"), text);
    assert_int_equal(vrw_set_option(client->compiler, "mcpu", ""), VRW_OK);
    assert_int_equal(vrw_set_option(client->compiler, "mattr", ""), VRW_OK);
    assert_int_equal(emitted(client, "ptx"), for_gpu);
}

TEST(a_step_is_forgotten_with_its_module) {
    Client *client = *state;
    uint64_t plain = emitted(client, "aarch64");
    assert_int_equal(vrw_apply(client->compiler, "enable-arm-i8mm", NULL), VRW_OK);
    assert_int_not_equal(emitted(client, "aarch64"), plain);
    assert_int_equal(vrw_parse(client->compiler, "job.mlir", job_program, strlen(job_program)), VRW_OK);
    assert_int_equal(emitted(client, "aarch64"), plain);
}

static bool refuse(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return false;
}

TEST(a_refused_write_is_an_error_without_a_diagnostic) {
    Client *client = *state;
    uint64_t text = emitted(client, "mlir");
    assert_int_equal(vrw_emit(client->compiler, "aarch64", refuse, NULL), VRW_ERROR);
    assert_int_equal(client->errors, 0);
    assert_int_equal(emitted(client, "mlir"), text);
}

TEST(a_refused_log_leaves_no_module_like_any_error) {
    Client *client = *state;
    vrw_set_log(client->compiler, refuse, NULL);
    assert_int_equal(vrw_set_option(client->compiler, "stats", NULL), VRW_OK);
    assert_int_equal(vrw_apply(client->compiler, "cse", NULL), VRW_ERROR);
    assert_int_equal(vrw_apply(client->compiler, "cse", NULL), VRW_MISUSE);
    assert_int_equal(vrw_parse(client->compiler, NULL, job_program, strlen(job_program)), VRW_ERROR);
    assert_int_equal(vrw_apply(client->compiler, "cse", NULL), VRW_MISUSE);
}

#define CLIENT_TEST(name) cmocka_unit_test_setup_teardown(name, with_job_parsed, destroy_client)

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(a_diagnostic_has_its_place),
        CLIENT_TEST(text_needs_no_zero_byte_after_it),
        CLIENT_TEST(borrowed_text_needs_a_zero_byte_and_is_not_read_past_it),
        CLIENT_TEST(the_text_may_go_once_it_is_parsed),
        CLIENT_TEST(data_holds_until_it_is_taken_away),
        CLIENT_TEST(the_callers_rounding_mode_is_neither_used_nor_lost),
        CLIENT_TEST(a_misuse_changes_nothing),
        CLIENT_TEST(emitting_and_running_leave_the_module_as_it_was),
        CLIENT_TEST(a_step_is_forgotten_with_its_module),
        CLIENT_TEST(a_refused_write_is_an_error_without_a_diagnostic),
        CLIENT_TEST(a_refused_log_leaves_no_module_like_any_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
