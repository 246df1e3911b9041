#include "flags.h"

#include <stdio.h>
#include <stdlib.h>

#include "report.h"
#include "responses.h"
#include "support/mlir_passes.h"
#include "support/suggest.h"

typedef enum { HEADING, STEP, OPTION, FEATURES, FIELD, LIST, NOTHING } Action;

typedef struct {
    Action action;
    const char *name;
    const char *value; // as help shows it: "=X" or " X" is required, "[=X]" is optional, and "" is none
    const char *help;
    size_t field;        // in the command
    const char *implied; // the field's value if the flag comes without one
} Flag;

#define SETS(name) offsetof(Command, name)

static const Flag flags[] = {
    {HEADING, "Rewrites, run in the order given"},
    {STEP, "enable-arm-i8mm", "", "integer vector.contract to smmla, ummla and usmmla"},
    {STEP, "enable-arm-bf16", "", "bf16 vector.contract to bfmmla, which rounds differently"},
    {STEP, "enable-arm-neon", "", "accepted as MLIR spells it; a vector's type picks the unit"},
    {STEP, "enable-arm-sve", "", "likewise"},
    {STEP, "lower-vector-transpose", "[=HOW]", "shuffle1d (the default), shuffle16x16, eltwise or llvmintr"},
    {STEP, "bubble-vector-bitcast", "", "move bitcasts past extracts and inserts"},
    {STEP, "arm-sve-legalize-vector-storage", "", "keep scalable vectors and masks in memory as SVE can"},
    {STEP, "emulate-narrow-types", "", "pack memrefs of 2- and 4-bit elements into bytes"},
    {STEP, "llvm-optimize-for-nvvm-target", "", "expand sitofp, uitofp and f16 division for NVIDIA GPUs"},
    {STEP, "canonicalize", "", "fold and simplify"},
    {STEP, "cse", "", "share equal ops"},
    {STEP, "transform-preload-library", "=OPTIONS", "read scripts from transform-library-paths=FILE,..."},
    {STEP, "transform-interpreter", "[=OPTIONS]", "run the script @__transform_main, or entry-point=NAME"},
    {STEP, "test-transform-dialect-erase-schedule", "", "remove the input's scripts"},
    {STEP, "pass-pipeline", "=TEXT", "several steps, as in 'builtin.module(func.func(cse))'"},

    {HEADING, "Output"},
    {FIELD, "o", " FILE", "write to FILE, which a failure leaves as it was", SETS(output)},
    {FIELD, "emit", "=FORMAT", "mlir (the default), aarch64, header, ptx or dot", SETS(format)},
    {FIELD, "header", "=FILE", "with --emit=aarch64, also write the C header to FILE", SETS(header)},
    {OPTION, "mlir-print-op-generic", "", "print MLIR's generic form"},
    {OPTION, "mlir-print-debuginfo", "", "print locations"},
    {OPTION, "mlir-print-local-scope", "", "print no aliases, and no resources"},
    {OPTION, "target", "=TRIPLE", "such as aarch64-linux-gnu or arm64-apple-macos"},
    {OPTION, "mcpu", "=NAME", "such as neoverse-v2, native or sm_90; by default Armv8-A or sm_80"},
    {OPTION, "dispatch", "=CPU,...", "a version for each CPU; the last that the machine can run is taken"},
    {FEATURES, "mattr", "=LIST", "AArch64 features, such as +dotprod,+fp16"},
    {OPTION, "bare-pointers", "", "pass a memref of static shape as one pointer"},
    {OPTION, "symbol-suffix", "=TEXT", "add TEXT to every public symbol that is defined"},
    {OPTION, "g", "", "give the input's lines to debuggers and profilers"},
    {NOTHING, "O2", "", "accepted for habit's sake: code is always optimised"},
    {NOTHING, "O3", "", "likewise"},

    {HEADING, "Running and explaining"},
    {FIELD, "run", "[=FUNC]", "interpret @main or FUNC, in place of other output", SETS(function), "main"},
    {LIST, "input", "=VALUE", "its next argument: 0.5, 2x3xf16=1,2,3,4,5,6 or @FILE.npy", SETS(inputs)},
    {LIST, "output", "=NAME[=@FILE.npy]", "print or save its argument NAME, or result0, result1, ...", SETS(outputs)},
    {OPTION, "vscale", "=N", "run with scalable vectors of N times 128 bits, 1 to 16"},
    {OPTION, "verify-rewrites", "", "run each changed function before and after, and compare"},
    {OPTION, "remarks", "", "say at each candidate op what was rewritten, or why not"},
    {OPTION, "print-after-all", "", "print the IR after each step, on standard error"},
    {OPTION, "mlir-print-ir-before", "=STEPS", "print the IR before these steps, as mlir-opt does"},
    {OPTION, "mlir-print-ir-after", "=STEPS", "or after them"},
    {OPTION, "mlir-print-ir-before-all", "", "or before each step"},
    {OPTION, "mlir-print-ir-after-all", "", "or after each"},
    {OPTION, "verify-each", "", "run the verifier after each step"},
    {NOTHING, "mlir-disable-threading", "", "accepted as MLIR spells it: there are no threads"},
    {OPTION, "stats", "", "print counts and times, on standard error"},
    {OPTION, "check-allocator", "", "for tests: allow few registers, and check the low IR"},
    {OPTION, "check-facts", "", "for tests: make the code fault if a known bit or range is false"},

    {HEADING, "Input"},
    {OPTION, "allow-unregistered-dialect", "", "accept ops of any dialect, in generic form"},
    {OPTION, "no-implicit-module", "", "take one op, and print it with no module around it"},
    {FIELD, "split-input-file", "[=MARK]", "treat the pieces between '// -----' separately", SETS(split_marker),
     SPLIT_MARKER},
    {FIELD, "verify-diagnostics", "[=WHICH]", "check against expected-* comments: all, or only-expected",
     SETS(verify_diagnostics), "all"},

    {HEADING, "About"},
    {FIELD, "help", "", "print this text", SETS(help), ""},
    {FIELD, "version", "", "print the version", SETS(version), ""},
};

static const char *dashes(const char *name) { return name[1] && name[0] != 'O' ? "--" : "-"; }

void print_help(FILE *out) {
    enum { NAME_WIDTH = 34 };
    fprintf(out, "Usage: vrw-opt [FILE | -] [-o FILE] [options] [@FILE of more options]\n\n"
                 "Reads MLIR's vector dialect, rewrites it, and prints it, compiles it or runs it.\n");
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (flag->action == HEADING) {
            fprintf(out, "\n%s:\n", flag->name);
            continue;
        }
        int width = fprintf(out, "  %s%s%s", dashes(flag->name), flag->name, flag->value);
        if (width > NAME_WIDTH + 1) width = fprintf(out, "\n") - 1;
        fprintf(out, "%*s%s\n", NAME_WIDTH + 3 - width, "", flag->help);
    }
    fprintf(out, "\nExamples:\n"
                 "  vrw-opt gemm.mlir --enable-arm-i8mm --remarks\n"
                 "  vrw-opt gemm.mlir --emit=aarch64 --mcpu=neoverse-v2 -o gemm.s\n"
                 "  vrw-opt gemm.mlir --emit=aarch64 --dispatch=generic,neoverse-v2 -o gemm.s --header=gemm.h\n"
                 "  vrw-opt dequantize.mlir --emit=ptx --mcpu=sm_90 -o dequantize.ptx\n"
                 "  vrw-opt test.mlir --run --vscale=4\n"
                 "  vrw-opt gemm.mlir --run=gemm --input=@a.npy --input=@b.npy --input=0 --output=c=@c.npy\n\n"
                 "The exit status is 0 for success, 1 for an error in the input or in writing, and 2 for a wrong\n"
                 "command line.\n");
}

// The flag that has the word as a part of its name, as --enable-arm-i8mm has "i8mm".
static const char *flag_with_part(Text word) {
    enum { SHORTEST_PART = 4 };
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags) && word.count >= SHORTEST_PART; flag++)
        for (const char *at = flag->name; *at && flag->action != HEADING; at++)
            if (!strncmp(at, word.at, (size_t)word.count)) return flag->name;
    return NULL;
}

static _Noreturn void unknown_flag(Text typed, Text name) {
    Suggestion suggestion = {.word = name};
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        if (flag->action != HEADING) suggestion_consider(&suggestion, flag->name);
    const char *likely = flag_with_part(name) ? flag_with_part(name) : suggestion.best;
    bool is_slip = suggestion.best && suggestion.distance == 1;
    const char *advice = is_slip ? NULL : advice_for_mlir_pass(name);
    if (advice) quit(VRW_MISUSE, "unknown flag '%.*s': %s", TEXT_ARG(typed), advice);
    if (!likely) quit(VRW_MISUSE, "unknown flag '%.*s'; see vrw-opt --help", TEXT_ARG(typed));
    quit(VRW_MISUSE, "unknown flag '%.*s'; did you mean '%s%s'?", TEXT_ARG(typed), dashes(likely), likely);
}

static const Flag *find_flag(const char *word) {
    Text typed = {word, (int)strcspn(word, "=")};
    int dash_count = word[1] == '-' ? 2 : 1;
    Text name = {word + dash_count, typed.count - dash_count};
    if (text_is(name, "h")) name = text_of("help");
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        if (flag->action != HEADING && text_is(name, flag->name)) return flag;
    unknown_flag(typed, name);
}

// As in LLVM's tools, a second --mattr adds to the first.
static void add_features(Command *command, const char *list) {
    if (!*list) return;
    size_t used = command->features ? strlen(command->features) : 0, more = strlen(list) + sizeof ",";
    command->features = allocated(realloc(command->features, used + more));
    snprintf(command->features + used, more, "%s,", list);
}

static void add_value(FlagValues *values, const char *value) {
    values->at = allocated(realloc((void *)values->at, (size_t)(values->count + 1) * sizeof *values->at));
    values->at[values->count++] = value;
}

// Returns how many words it took.
static int read_flag(Command *command, char **words) {
    const Flag *flag = find_flag(words[0]);
    const char *equals = strchr(words[0], '=');
    bool needs_value = flag->value[0] == '=' || flag->value[0] == ' ', takes_next_word = needs_value && !equals;
    const char *value = equals ? equals + 1 : takes_next_word ? words[1] : NULL;
    if (needs_value && !value) quit(VRW_MISUSE, "'%s' needs a value", words[0]);

    if (flag->action == FIELD) {
        if (value && !flag->value[0]) quit(VRW_MISUSE, "'--%s' takes no value", flag->name);
        *(const char **)((char *)command + flag->field) = value && *value ? value : flag->implied ? flag->implied : "";
    } else if (flag->action == LIST) {
        add_value((FlagValues *)((char *)command + flag->field), value);
    } else if (flag->action == FEATURES) {
        add_features(command, value);
    } else if (flag->action != NOTHING) {
        command->settings =
            allocated(realloc(command->settings, (size_t)(command->setting_count + 1) * sizeof(Setting)));
        command->settings[command->setting_count++] = (Setting){flag->name, value, flag->action == STEP};
    }
    return 1 + takes_next_word;
}

static void read_input_name(Command *command, const char *name) {
    if (command->input) quit(VRW_MISUSE, "there are two inputs, '%s' and '%s'; give one", command->input, name);
    command->input = name;
}

static void read_words(Command *command, char **words, int depth) {
    enum { MAX_DEPTH = 16 };
    if (depth > MAX_DEPTH) quit(VRW_MISUSE, "files of options name each other more than %d deep", MAX_DEPTH);
    while (*words && strcmp(*words, "--")) {
        if (words[0][0] == '@')
            read_words(command, read_response(&command->responses, *words++ + 1), depth + 1);
        else if (words[0][0] == '-' && words[0][1])
            words += read_flag(command, words);
        else
            read_input_name(command, *words++);
    }
    while (*words && *++words) read_input_name(command, *words);
}

void free_command(Command *command) {
    free(command->features);
    free(command->settings);
    free((void *)command->inputs.at);
    free((void *)command->outputs.at);
    free_responses(command->responses);
}

// --input and --output are also what one might guess for the source's file and for -o.
static void check_data_flags(const Command *command) {
    bool verifies = false;
    for (int i = 0; i < command->setting_count; i++) verifies |= !strcmp(command->settings[i].name, "verify-rewrites");
    if (command->inputs.count && !command->function && !verifies)
        quit(VRW_MISUSE, "'--input' gives a function an argument, and needs --run=FUNC or --verify-rewrites");
    if (command->outputs.count && !command->function)
        quit(VRW_MISUSE, "'--output' saves an array, and needs --run=FUNC; text is written with -o");
    if (command->outputs.count && command->split_marker)
        quit(VRW_MISUSE, "'--output' is for one run, and '--split-input-file' makes several");
}

static void check_header(const Command *command) {
    if (!*command->header) quit(VRW_MISUSE, "'--header' needs the name of a file");
    if (!strcmp(command->header, command->output)) quit(VRW_MISUSE, "'--header' and '-o' name the same file");
    if (command->function || strcmp(command->format, "aarch64") != 0)
        quit(VRW_MISUSE, "'--header' goes with the assembly of --emit=aarch64; for a header alone, use --emit=header");
}

Command read_command(char **words) {
    Command command = {.output = "-", .format = "mlir"};
    read_words(&command, words, 0);

    const char *which = command.verify_diagnostics;
    if (which && strcmp(which, "all") && strcmp(which, "only-expected"))
        quit(VRW_MISUSE, "'--verify-diagnostics' is all or only-expected, not '%s'", which);
    if (!*command.output) quit(VRW_MISUSE, "'-o' needs the name of a file");
    check_data_flags(&command);
    if (command.header) check_header(&command);
    if (!command.input) command.input = "-";
    return command;
}
