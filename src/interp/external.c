// The external functions that are built in: those of libc and of MLIR's runner that test programs call.
#include <time.h>

#include "dialect/function.h"
#include "interp/print.h"
#include "text/spelling.h"

typedef struct {
    Machine *m;
    const Type *argument_type;
    const LaneValue *argument;
    LaneValue *result;
    const char *text;
} ExternalCall;

// Where a buffer lies is up to the C library, so the address is loose.
static void call_malloc(const ExternalCall *c) {
    uint64_t size = decisive_bits(c->m, *c->argument, "its size");
    *c->result =
        (LaneValue){allocate(c->m, size > INT64_MAX ? INT64_MAX : (int64_t)size, USUAL_ALIGNMENT, ON_HEAP), LOOSE};
}

static void call_free(const ExternalCall *c) {
    if (c->argument->bits || c->argument->doubts & UNUSABLE) deallocate(c->m, *c->argument);
}

static void call_rtclock(const ExternalCall *c) {
    struct timespec now = {0};
    if (c->m->out) timespec_get(&now, TIME_UTC); // time stands still while rewrites are checked
    *c->result = (LaneValue){float_from_double(FLOAT_F64, (double)now.tv_sec + (double)now.tv_nsec * 1e-9), LOOSE};
}

static void call_print_text(const ExternalCall *c) { output_text(c->m, c->text); }
static void call_print_number(const ExternalCall *c) { output_value(c->m, c->argument_type, c->argument); }
static void call_print_unsigned(const ExternalCall *c) { output_value(c->m, index_type(c->m->ctx), c->argument); }

typedef struct {
    const View *view;
    const Type *element;
    Elements elements;
    int64_t indices[MAX_RANK];
} Listing;

static void print_spaces(Machine *m, int64_t count) {
    while (count--) output_text(m, " ");
}

static void print_element(Listing *listing) {
    Machine *m = listing->elements.m;
    LaneValue lane;
    load_element(&listing->elements, view_index(listing->view, listing->indices), &lane);
    if (is_integer(listing->element, 8) && m->out && !(lane.doubts & UNUSABLE))
        put_char(m->out, (char)lane.bits); // as a C++ stream prints it
    else
        output_value(m, listing->element, &lane);
}

static void print_elements(Listing *listing, int dim) {
    Machine *m = listing->elements.m;
    int64_t rank = listing->view->rank;
    if (dim == rank) {
        print_element(listing);
        return;
    }
    output_text(m, "[");
    for (int64_t i = 0; i < listing->view->dims[dim].size; i++) {
        if (i) {
            output_text(m, dim + 1 < rank ? ", \n" : ", ");
            print_spaces(m, dim + 1);
        }
        listing->indices[dim] = i;
        print_elements(listing, dim + 1);
    }
    output_text(m, "]");
}

static void call_print_memref(const ExternalCall *c) {
    Machine *m = c->m;
    const View *view = (const View *)c->argument;
    Listing listing = {view, c->argument_type->element, elements_at(m, view->address, c->argument_type->element)};
    if (m->out) {
        ArenaMark mark = arena_mark(&m->ctx->scratch);
        put_format(m->out, "%sMemref base@ = 0x%llx rank = %lld %s data = \n",
                   c->argument_type->rank == UNRANKED ? "Unranked " : "", (unsigned long long)view->address.bits,
                   (long long)view->rank, view_text(m, view));
        arena_release(&m->ctx->scratch, mark);
    }
    if (!view->rank) output_text(m, "[");
    print_elements(&listing, 0);
    output_text(m, view->rank ? "\n" : "]\n");
}

typedef struct {
    const char *name, *signature;
    void (*run)(const ExternalCall *c);
    const char *text;
} External;

static const External externals[] = {
    {"malloc", "(i64) -> !llvm.ptr", call_malloc},
    {"malloc", "(index) -> !llvm.ptr", call_malloc},
    {"free", "(!llvm.ptr) -> ()", call_free},
    {"rtclock", "() -> f64", call_rtclock},
    {"printI64", "(i64) -> ()", call_print_number},
    {"printU64", "(i64) -> ()", call_print_unsigned},
    {"printF16", "(f16) -> ()", call_print_number},
    {"printBF16", "(bf16) -> ()", call_print_number},
    {"printF32", "(f32) -> ()", call_print_number},
    {"printF64", "(f64) -> ()", call_print_number},
    {"printOpen", "() -> ()", call_print_text, "( "},
    {"printClose", "() -> ()", call_print_text, " )"},
    {"printComma", "() -> ()", call_print_text, ", "},
    {"printNewline", "() -> ()", call_print_text, "\n"},
    {"printMemrefI8", "(memref<*xi8>) -> ()", call_print_memref},
    {"printMemrefI16", "(memref<*xi16>) -> ()", call_print_memref},
    {"printMemrefI32", "(memref<*xi32>) -> ()", call_print_memref},
    {"printMemrefI64", "(memref<*xi64>) -> ()", call_print_memref},
    {"printMemrefInd", "(memref<*xindex>) -> ()", call_print_memref},
    {"printMemrefF16", "(memref<*xf16>) -> ()", call_print_memref},
    {"printMemrefBF16", "(memref<*xbf16>) -> ()", call_print_memref},
    {"printMemrefF32", "(memref<*xf32>) -> ()", call_print_memref},
    {"printMemrefF64", "(memref<*xf64>) -> ()", call_print_memref},
    {"printMemref1dI8", "(memref<?xi8>) -> ()", call_print_memref},
    {"printMemref1dI32", "(memref<?xi32>) -> ()", call_print_memref},
    {"printMemref1dI64", "(memref<?xi64>) -> ()", call_print_memref},
    {"printMemref1dInd", "(memref<?xindex>) -> ()", call_print_memref},
    {"printMemref1dF32", "(memref<?xf32>) -> ()", call_print_memref},
    {"printMemref1dF64", "(memref<?xf64>) -> ()", call_print_memref},
};

void call_external(Machine *m, const Op *function, const LaneValue *arguments, LaneValue *result) {
    Text name = symbol_name(function);
    const Type *declared = function_signature(function);
    const char *signature = type_text(m->ctx, function_type(m->ctx, declared->inputs, declared->results));
    const External *namesake = NULL;
    for (const External *external = externals; external < externals + COUNT_OF(externals); external++) {
        if (!text_is(name, external->name)) continue;
        namesake = external;
        if (strcmp(signature, external->signature) != 0) continue;
        const Type *argument_type = declared->inputs.count ? declared->inputs.at[0] : NULL;
        external->run(&(ExternalCall){m, argument_type, arguments, result, external->text});
        return;
    }
    if (namesake)
        refuse(m, "calls @%s as %s, but the one that is built in is %s", namesake->name, signature,
               namesake->signature);
    refuse(m, "calls @%.*s, which has no body and is not built into the interpreter", TEXT_ARG(name));
}
