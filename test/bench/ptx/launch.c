// Launches a kernel through the CUDA driver API, saves what it writes, and times it.
//
//   ptx-launch KERNEL BLOCKS THREADS SHARED REPEATS FILE.ptx... -- ARGUMENT...
//
// BLOCKS and THREADS are X,Y,Z, and SHARED is the bytes of dynamic shared memory. An argument is an integer, or
// @ALIGNMENT,FILE: the address of GPU memory that starts as FILE. What the first PTX file leaves there is saved as
// FILE.after0, and so on. It prints the GPU's name, then for each PTX file the microseconds of one launch: the median
// of several rounds of REPEATS launches. If REPEATS is 0 it times nothing.
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 8, MAX_ARGUMENTS = 512, ROUNDS = 9 };

typedef struct {
    unsigned long long value; // the driver reads as many of its bytes as the parameter has
    const char *path;         // NULL for an integer
    char *before;
    size_t size;
} Argument;

typedef struct {
    unsigned blocks[3], threads[3], shared;
    int count;
    Argument arguments[MAX_ARGUMENTS];
    void *parameters[MAX_ARGUMENTS];
} Launch;

static _Noreturn void fail(const char *what, const char *why) {
    fprintf(stderr, "ptx-launch: %s: %s\n", what, why);
    exit(1);
}

static void check(CUresult result, const char *call) {
    if (result == CUDA_SUCCESS) return;
    const char *why;
    fail(call, cuGetErrorString(result, &why) == CUDA_SUCCESS ? why : "unknown error");
}
#define CUDA(call) check(call, #call)

// A zero byte follows the contents.
static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) fail(path, "cannot be read");
    *size = (size_t)ftell(file);
    rewind(file);
    char *contents = calloc(*size + 1, 1);
    if (!contents || fread(contents, 1, *size, file) != *size) fail(path, "cannot be read");
    fclose(file);
    return contents;
}

static Argument read_argument(char *word) {
    if (*word != '@') return (Argument){strtoull(word, NULL, 0)};
    char *comma;
    size_t skip = strtoul(word + 1, &comma, 0);
    if (*comma != ',') fail(word, "expected @ALIGNMENT,FILE");
    Argument argument = {.path = comma + 1};
    argument.before = read_file(argument.path, &argument.size);
    CUdeviceptr memory;
    CUDA(cuMemAlloc(&memory, skip + argument.size));
    argument.value = memory + skip; // aligned to that and no more, so that a wider access faults
    return argument;
}

// The driver compiles the PTX for the GPU at hand.
static CUfunction load_kernel(const char *path, const char *name) {
    size_t size;
    char *text = read_file(path, &size);
    CUmodule module;
    CUfunction kernel;
    CUDA(cuModuleLoadData(&module, text));
    CUDA(cuModuleGetFunction(&kernel, module, name));
    free(text);
    return kernel;
}

static void read_sizes(char *text, unsigned sizes[3]) {
    for (int i = 0; i < 3; i++) {
        sizes[i] = (unsigned)strtoul(text, &text, 0);
        if (i < 2 && *text++ != ',') fail("usage", "expected X,Y,Z");
    }
}

static void start(CUfunction kernel, Launch *launch) {
    const unsigned *blocks = launch->blocks, *threads = launch->threads;
    CUDA(cuLaunchKernel(kernel, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2], launch->shared,
                        NULL, launch->parameters, NULL));
}

static void save(const Argument *argument, int number) {
    char path[4096], *found = malloc(argument->size);
    if (!found) fail(argument->path, "out of memory");
    CUDA(cuMemcpyDtoH(found, argument->value, argument->size));
    snprintf(path, sizeof path, "%s.after%d", argument->path, number);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(found, 1, argument->size, file) != argument->size || fclose(file))
        fail(path, "cannot be written");
    free(found);
}

static void run_once(CUfunction kernel, Launch *launch, int number) {
    const Argument *end = launch->arguments + launch->count;
    for (const Argument *a = launch->arguments; a < end; a++)
        if (a->path) CUDA(cuMemcpyHtoD(a->value, a->before, a->size));
    start(kernel, launch);
    CUDA(cuCtxSynchronize());
    for (const Argument *a = launch->arguments; a < end; a++)
        if (a->path) save(a, number);
}

static float microseconds(CUfunction kernel, Launch *launch, int repeats) {
    CUevent before, after;
    CUDA(cuEventCreate(&before, CU_EVENT_DEFAULT));
    CUDA(cuEventCreate(&after, CU_EVENT_DEFAULT));
    start(kernel, launch); // warms the caches
    CUDA(cuEventRecord(before, NULL));
    for (int i = 0; i < repeats; i++) start(kernel, launch);
    CUDA(cuEventRecord(after, NULL));
    CUDA(cuEventSynchronize(after));
    float milliseconds;
    CUDA(cuEventElapsedTime(&milliseconds, before, after));
    CUDA(cuEventDestroy(before));
    CUDA(cuEventDestroy(after));
    return 1000 * milliseconds / (float)repeats;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The kernels take turns, so that a change of clock speed meets them all.
static void print_times(CUfunction *kernels, int count, Launch *launch, int repeats) {
    float times[MAX_FILES][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++) times[i][round] = microseconds(kernels[i], launch, repeats);
    for (int i = 0; i < count; i++) {
        qsort(times[i], ROUNDS, sizeof(float), compare_floats);
        printf("%.2f\n", times[i][ROUNDS / 2]);
    }
}

static void open_first_gpu(void) {
    CUdevice device;
    CUcontext context;
    char name[256];
    CUDA(cuInit(0));
    CUDA(cuDeviceGet(&device, 0));
    CUDA(cuDevicePrimaryCtxRetain(&context, device));
    CUDA(cuCtxSetCurrent(context));
    CUDA(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 16 << 10)); // for recursion and dynamic memref.alloca
    CUDA(cuDeviceGetName(name, sizeof name, device));
    puts(name);
}

int main(int argc, char **argv) {
    enum { FIRST_PATH = 6 };
    char **paths = argv + FIRST_PATH;
    int files = 0;
    while (FIRST_PATH + files < argc && strcmp(paths[files], "--")) files++;
    static Launch launch;
    launch.count = argc - FIRST_PATH - files - 1;
    if (!files || files > MAX_FILES || launch.count < 0 || launch.count > MAX_ARGUMENTS)
        fail("usage", "KERNEL BLOCKS THREADS SHARED REPEATS FILE.ptx... -- ARGUMENT...");

    open_first_gpu();
    read_sizes(argv[2], launch.blocks);
    read_sizes(argv[3], launch.threads);
    launch.shared = (unsigned)strtoul(argv[4], NULL, 0);
    for (int i = 0; i < launch.count; i++) {
        launch.arguments[i] = read_argument(paths[files + 1 + i]);
        launch.parameters[i] = &launch.arguments[i].value;
    }
    CUfunction kernels[MAX_FILES];
    for (int i = 0; i < files; i++) {
        kernels[i] = load_kernel(paths[i], argv[1]);
        run_once(kernels[i], &launch, i);
    }
    int repeats = (int)strtol(argv[5], NULL, 0);
    if (repeats) print_times(kernels, files, &launch, repeats);
}
