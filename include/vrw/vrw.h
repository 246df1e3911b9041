/* libvrw: reads MLIR's vector dialect, rewrites it, runs it, and compiles it to AArch64 or PTX.
 *
 * Options, steps and formats have the names of vrw-opt's flags, without the dashes. The library has no global state,
 * and never prints or exits. Different compilers may be used on different threads at once. A callback may not call
 * into the compiler that called it, and must return: it may not throw or jump. Each call, with its callbacks, runs in
 * the default floating-point environment, and then puts the caller's back.
 */
#ifndef VRW_VRW_H
#define VRW_VRW_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* One module at a time, with the options to treat it by. */
typedef struct VrwCompiler VrwCompiler;

/* The values are vrw-opt's exit statuses. */
typedef enum {
    VRW_OK = 0,
    VRW_ERROR = 1, /* the input is wrong, unsupported or too large; memory ran out; or a write failed */
    VRW_MISUSE = 2 /* the call is wrong, as with an unknown name or value; it has changed nothing */
} VrwStatus;

typedef enum { VRW_SEVERITY_ERROR, VRW_SEVERITY_WARNING, VRW_SEVERITY_REMARK, VRW_SEVERITY_NOTE } VrwSeverity;

/* Valid until the callback returns. Later releases may add fields at the end. */
typedef struct {
    VrwSeverity severity;
    const char *message;
    const char *file_name;   /* NULL if it is not about the input */
    int line, column;        /* from 1, the column in bytes; both 0 if it is about no one place */
    const char *source_line; /* not followed by a zero byte; none in a note that names another file, by an op's loc() */
    size_t source_line_size;
} VrwDiagnostic;

typedef void VrwDiagnosticFn(void *user, const VrwDiagnostic *diagnostic);

/* Takes the next bytes of a text. Returning false ends the call with VRW_ERROR, and no diagnostic. */
typedef bool VrwWriteFn(void *user, const char *bytes, size_t size);

/* Such as "1.2.3". */
const char *vrw_version(void);

/* NULL if memory ran out. `on_diagnostic` may be NULL. */
VrwCompiler *vrw_create(VrwDiagnosticFn *on_diagnostic, void *user);

/* `compiler` may be NULL. */
void vrw_destroy(VrwCompiler *compiler);

/* The option holds for all later calls. The value is copied. For a switch it is "true" or "false"; NULL is "true".
 * An empty "target", "mcpu", "dispatch", "mattr" or "symbol-suffix" is as if it had never been set. */
VrwStatus vrw_set_option(VrwCompiler *compiler, const char *name, const char *value);

/* Where the options "print-after-all", "mlir-print-ir-..." and "stats" write. Without a log they do nothing. */
void vrw_set_log(VrwCompiler *compiler, VrwWriteFn *write, void *user);

#define VRW_MAX_TEXT_SIZE ((size_t)1 << 30)

/* Reads and verifies a module, in place of the one before. After VRW_ERROR there is no module.
 * The text is copied. With the option "borrow-text" it is not: it must then stay as it is for as long as the module,
 * and `text[size]` must be a zero byte. */
VrwStatus vrw_parse(VrwCompiler *compiler, const char *file_name, const char *text, size_t size);

/* Rewrites the module. `argument` is what follows the flag's `=`, or NULL. After VRW_ERROR there is no module.
 * The step "transform-preload-library" reads the files that it names, and the CPU "native" reads /proc/cpuinfo.
 * Nothing else touches a file. */
VrwStatus vrw_apply(VrwCompiler *compiler, const char *step, const char *argument);

/* Writes the module as "mlir", "aarch64", "header", "ptx" or "dot", and leaves it as it was. */
VrwStatus vrw_emit(VrwCompiler *compiler, const char *format, VrwWriteFn *write, void *user);

/* The value of one argument. */
typedef struct {
    const char *text; /* such as "0.5" or "2x3xf16=1,2,3,4,5,6"; with a `file`, its name for diagnostics */
    const void *file; /* the bytes of a .npy file, or NULL */
    size_t file_size;
} VrwInput;

/* An argument or a result that is wanted after a run. */
typedef struct {
    const char *name;  /* the argument's in the source, or "result0", "result1", ... */
    VrwWriteFn *write; /* gets a whole .npy file in one call, once all has gone well; if NULL, the run prints it */
    void *user;
} VrwOutput;

typedef struct {
    const char *function; /* that "verify-rewrites" tries on the inputs; NULL for the only public one */
    const VrwInput *inputs;
    int input_count;
    const VrwOutput *outputs;
    int output_count;
} VrwData;

/* Sets the inputs and outputs of all later runs; NULL for none. What `data` points to is not copied. */
VrwStatus vrw_set_data(VrwCompiler *compiler, const VrwData *data);

/* Interprets a function, "main" if it is NULL, and writes what it prints. `exit_status`, unless it is NULL, gets the
 * i32 result of "main" or of a function without arguments, or else 0. Other results are printed. */
VrwStatus vrw_run(VrwCompiler *compiler, const char *function, VrwWriteFn *write, void *user, int *exit_status);

/* Whether vrw_apply or vrw_emit would accept these arguments, with the options as they are. No module is needed.
 * Remarks then no longer advise what such a step or format does. After "aarch64" has been checked, "enable-arm-bf16"
 * leaves a product with a vector to the back end, which can use bfdot. */
VrwStatus vrw_check_step(VrwCompiler *compiler, const char *step, const char *argument);
VrwStatus vrw_check_format(VrwCompiler *compiler, const char *format);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
