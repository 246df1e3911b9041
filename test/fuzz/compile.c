// A libFuzzer target for all that comes after the verifier. A valid module is run, compiled, rewritten and compiled
// again. Each of these may refuse it, but the rewritten module must behave as before, print, and read back.
// An input's hash picks its steps and options, which the variable VRW_FUZZ_SHOW shows, with every diagnostic.
#include <stdio.h>
#include <stdlib.h>

#include "api/compiler.h"
#include "dialect/function.h"
#include "fuzz.h"
#include "interp/interp.h"
#include "interp/trial.h"

enum {
    WORK = 1 << 15, // steps of the interpreter, after which it gives a program up
    QUICK_LANES = 1 << 10,
    COMPILED_LANES = 1 << 16,
};

typedef struct {
    VrwCompiler *compiler;
    uint64_t state;
    bool shows;
} Session;

#define PICK(s, table) (table)[pick(&(s)->state, COUNT_OF(table))]

static void show(const Session *s, const char *flag, const char *value) {
    if (s->shows) fprintf(stderr, "--%s%s%s\n", flag, value ? "=" : "", value ? value : "");
}

static void set(Session *s, const char *option, const char *value) {
    show(s, option, value);
    vrw_set_option(s->compiler, option, value);
}

static bool discard(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return true;
}

static void find_slow_vector(void *is_slow, Op *op) {
    for (int i = 0; i < op_type_count(op); i++) {
        const Type *type = op_type_at(op, i);
        *(bool *)is_slow |= is_vector(type) && type->lanes > QUICK_LANES && type->lanes <= COMPILED_LANES;
    }
}

// Code for tens of thousands of lanes takes seconds to make under the sanitizers. Larger vectors are refused at once.
static bool is_quick(Op *module) {
    bool is_slow = false;
    op_walk(module, find_slow_vector, &is_slow);
    return !is_slow;
}

static bool parses(VrwCompiler *compiler, const void *text, size_t size) {
    vrw_set_option(compiler, "allow-unregistered-dialect", "true");
    return vrw_parse(compiler, "input", text, size) == VRW_OK;
}

bool is_worth_trying(const uint8_t *data, size_t size) {
    VrwCompiler *compiler = vrw_create(NULL, NULL);
    bool is_worth = parses(compiler, data, size) && is_quick(compiler->module);
    vrw_destroy(compiler);
    return is_worth;
}

static void require_reading_back(FuzzOutput text) {
    VrwCompiler *compiler = vrw_create(note, &(bool){true});
    require(parses(compiler, text.bytes, text.size), "this does not read back", text);
    vrw_destroy(compiler);
}

// The C API would run only a function without arguments, and for ever.
static void run_briefly(void *user, Op *op) {
    if (!is_function(op) || !op_body(op, 0)) return;
    Session *s = user;
    Context *ctx = &s->compiler->ctx;
    ArenaMark mark = arena_mark(&ctx->scratch);
    int trial = (int)pick(&s->state, TRIAL_COUNT);
    jmp_buf on_stop;
    Machine *m = machine_create(ctx, &(Symbols){&ctx->scratch}, trial_vscale(trial));
    m->out = &(Buffer){&ctx->arena};
    m->on_stop = &on_stop;
    m->work_limit = WORK;
    if (!setjmp(on_stop)) {
        start_function(m, op);
        generate_inputs(m, op, op, trial);
        machine_run(m);
    }
    arena_release(&ctx->scratch, mark);
}

static void compile(Session *s) {
    static const char *const cpus[] = {"generic", "cortex-a76", "neoverse-v2", "sm_80", "sm_90"};
    static const char *const seldom[] = {"true", "false", "false", "false"};
    const char *cpu = PICK(s, cpus);
    const char *format = cpu[0] == 's' ? "ptx" : pick(&s->state, 16) ? "aarch64" : "header";
    set(s, "mcpu", cpu);
    set(s, "check-allocator", pick(&s->state, 4) ? "true" : "false"); // it also leaves only a few registers
    set(s, "bare-pointers", PICK(s, seldom));
    set(s, "g", PICK(s, seldom));
    set(s, "print-after-all", pick(&s->state, 16) ? "false" : "true");
    show(s, "emit", format);
    vrw_emit(s->compiler, format, discard, NULL);
}

// Gives false if a step has failed, as a transform script may.
static bool rewrite(Session *s) {
    static const char *const steps[] = {"transform-interpreter",
                                        "test-transform-dialect-erase-schedule",
                                        "enable-arm-i8mm",
                                        "enable-arm-bf16",
                                        "lower-vector-transpose",
                                        "bubble-vector-bitcast",
                                        "arm-sve-legalize-vector-storage",
                                        "llvm-optimize-for-nvvm-target",
                                        "canonicalize",
                                        "cse"};
    static const char *const strategies[] = {"eltwise", "shuffle1d", "shuffle16x16", "llvmintr"};
    int first = (int)pick(&s->state, COUNT_OF(steps));
    for (int i = 0; i < COUNT_OF(steps); i++) {
        const char *step = steps[(first + i) % COUNT_OF(steps)];
        const char *value = strstr(step, "transpose") ? PICK(s, strategies) : NULL;
        if (!pick(&s->state, 3)) continue;
        show(s, step, value);
        if (vrw_apply(s->compiler, step, value) != VRW_OK) return false;
    }
    return true;
}

static void compare(VrwCompiler *c, const Request *request) {
    verify_rewrite(&c->ctx, (Op *)request->text, c->module, "rewriting", WORK, NULL);
}

static void try_module(Session *s) {
    VrwCompiler *c = s->compiler;
    op_walk(c->module, run_briefly, s);
    compile(s);
    Op *before = op_clone(&c->ctx, c->module, &(Table){0});
    if (!rewrite(s)) return;
    FuzzOutput text = printed(c, "mlir", pick(&s->state, 4) ? "false" : "true");
    require_reading_back(text);
    require(guarded(c, compare, (Request){.text = (const char *)before}) == VRW_OK, "this behaves otherwise", text);
    free(text.bytes);
    compile(s);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Session s = {.state = hash_bytes(0, data, size), .shows = getenv("VRW_FUZZ_SHOW")};
    s.compiler = vrw_create(note, &s.shows);
    vrw_set_log(s.compiler, discard, NULL);
    vrw_set_option(s.compiler, "remarks", "true");
    if (parses(s.compiler, data, size) && is_quick(s.compiler->module)) try_module(&s);
    vrw_destroy(s.compiler);
    return 0;
}
