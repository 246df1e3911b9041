// A libFuzzer target for the readers of --input. The bytes are given to functions of many types, as a .npy file and as
// text. What is accepted must be saved, and that file must read back as itself.
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

static const char *const functions[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
static const char program[] = "func.func @a(%x: memref<*xi32>) { return }\n"
                              "func.func @b(%x: memref<*xbf16>) { return }\n"
                              "func.func @c(%x: memref<?xi4>) { return }\n"
                              "func.func @d(%x: memref<?x?xi1, strided<[?, 2], offset: 1>>) { return }\n"
                              "func.func @e(%x: memref<*xvector<4xi32>>) { return }\n"
                              "func.func @f(%x: vector<2xf8E5M2>) { return }\n"
                              "func.func @g(%x: f64) { return }\n"
                              "func.func @h(%x: !llvm.ptr) { return }\n";

static bool keep(void *user, const char *bytes, size_t size) {
    FuzzOutput *output = user;
    output->bytes = malloc(size);
    if (!output->bytes) abort();
    memcpy(output->bytes, bytes, output->size = size);
    return true;
}

// No bytes if the input was refused.
static FuzzOutput saved(VrwCompiler *compiler, const char *function, VrwInput input) {
    FuzzOutput file = {0};
    VrwOutput output = {"x", keep, &file};
    vrw_set_data(compiler, &(VrwData){NULL, &input, 1, &output, 1});
    VrwStatus status = vrw_run(compiler, function, keep, NULL, NULL);
    require(status == (file.bytes ? VRW_OK : VRW_ERROR), "the status is wrong", file);
    return file;
}

static void try_input(VrwCompiler *compiler, VrwInput input) {
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        FuzzOutput first = saved(compiler, functions[i], input);
        if (!first.bytes) continue;
        FuzzOutput second = saved(compiler, functions[i], (VrwInput){"saved.npy", first.bytes, first.size});
        require(first.size == second.size && !memcmp(first.bytes, second.bytes, first.size), "this changes", first);
        free(first.bytes);
        free(second.bytes);
    }
}

// One value may fill any shape, which only takes time.
static bool is_small_text(const char *text) {
    int digits = 0;
    for (; *text && *text != '='; text++) digits += *text >= '0' && *text <= '9';
    return digits <= 5;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool is_unexpected = false;
    VrwCompiler *compiler = vrw_create(note, &is_unexpected);
    require(vrw_parse(compiler, "program", program, strlen(program)) == VRW_OK, "this is invalid", (FuzzOutput){"", 0});
    try_input(compiler, (VrwInput){"input.npy", data, size});

    char *text = calloc(size + 1, 1);
    if (!text) abort();
    if (is_small_text(memcpy(text, data, size))) try_input(compiler, (VrwInput){text});
    free(text);
    vrw_destroy(compiler);
    return 0;
}
