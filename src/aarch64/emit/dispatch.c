// A function's own name jumps through the first word of its record. At first that leads to the chooser, which asks the
// system for the machine's features, and writes the best version there.
//
//   f:      adrp x16, record              record:  first               the word that the chooser replaces
//           ldr x17, [x16, record]                 "f"                 for the message
//           br x17                                 dotprod, f.n1       what a version needs, from the last listed on
//   first:  add x9, x16, record                    none, f.generic
//           b chooser                              none, 0
//
// Threads that come at once all write the same aligned word, so they need no lock. No register that may hold an
// argument changes on the way.
#include "aarch64/emit/dispatch.h"

#include "aarch64/emit/names.h"
#include "aarch64/target.h"

// The chooser's frame: its record, two words for the system's answer, x0 to x9, x19, and q0 to q7.
enum { ANSWER = 16, ANSWER_SIZE = 24, SAVED_GENERAL = 32, SAVED_X19 = 112, SAVED_VECTORS = 128, FRAME_SIZE = 256 };

// What the SVE convention passes or preserves: z0 to z23, and p0 to p15, which take the room of two more.
enum { SAVED_Z = 24, SAVED_P = 16, PREDICATES_IN_A_VECTOR = 8, SVE_AREA = SAVED_Z + SAVED_P / PREDICATES_IN_A_VECTOR };

typedef struct {
    Buffer *out;
    const A64Platform *platform;
    const char *own; // the prefix of what is defined here
    A64Versions versions;
    unsigned asked; // the features that some version needs, and not every machine has
} Dispatch;

static bool is_version_name(A64Versions versions, Text name) {
    for (int i = 0; i < versions.count; i++) {
        Text tag = text_of(versions.at[i].tag);
        int dot = name.count - tag.count - 1;
        if (dot >= 0 && name.at[dot] == '.' && text_equal((Text){name.at + dot + 1, tag.count}, tag)) return true;
    }
    return false;
}

void check_name_beside_dispatch(Diag *diag, const A64Platform *platform, A64Versions versions,
                                const LirSymbol *symbol) {
    Text name = symbol->name;
    if (is_version_name(versions, name))
        diag_fail(diag, symbol->loc, "--dispatch gives names that end like this to its versions; choose another");

    bool keeps_its_name = symbol->is_defined && (symbol->is_public || !symbol->is_function);
    bool is_called = text_is(name, platform->feature_function) || text_is(name, "dprintf") || text_is(name, "abort");
    if (keeps_its_name && is_called)
        diag_fail(diag, symbol->loc, "--dispatch calls the C library's %s; give this another name", name.at);
}

// What is defined here is named by a word and a number.
static void put_own(const Dispatch *d, A64Around around, const char *word, int number) {
    put_format(d->out, "%s%s__vrw_%s%d%s", around.before, d->own, word, number, around.after);
}

static void put_own_line(const Dispatch *d, const char *before, const char *word, int number, const char *after) {
    put_own(d, (A64Around){before, after}, word, number);
    put_char(d->out, '\n');
}

// An instruction whose last operand is a part of such a name's address.
static void put_with_part(const Dispatch *d, const char *start, A64Around part, const char *word, int number) {
    put_format(d->out, "\t%s", start);
    put_own(d, part, word, number);
    put_string(d->out, strchr(start, '[') ? "]\n" : "\n");
}

static void put_address(const Dispatch *d, int into, const char *word, int number) {
    put_format(d->out, "\tadrp x%d, ", into);
    put_own(d, d->platform->direct.page, word, number);
    put_format(d->out, "\n\tadd x%d, x%d, ", into, into);
    put_own(d, d->platform->direct.offset, word, number);
    put_char(d->out, '\n');
}

static void put_string_constant(const Dispatch *d, const char *word, int number, Text text) {
    put_own_line(d, "", word, number, ":");
    put_string(d->out, "\t.asciz ");
    put_quoted_bytes(d->out, text);
    put_char(d->out, '\n');
}

// The chooser

// `verb` is "st" or "ld".
static void move_arguments(const Dispatch *d, const char *verb) {
    for (int i = 0; i <= 8; i += 2)
        put_format(d->out, "\t%sp x%d, x%d, [x29, #%d]\n", verb, i, i + 1, SAVED_GENERAL + 8 * i);
    put_format(d->out, "\t%sr x19, [x29, #%d]\n", verb, SAVED_X19);
    for (int i = 0; i < ARGUMENT_REGISTERS; i += 2)
        put_format(d->out, "\t%sp q%d, q%d, [x29, #%d]\n", verb, i, i + 1, SAVED_VECTORS + 16 * i);
}

static void move_sve_registers(const Dispatch *d, const char *verb) {
    for (int i = 0; i < SAVED_Z; i++) put_format(d->out, "\t%sr z%d, [sp, #%d, mul vl]\n", verb, i, i);
    for (int i = 0; i < SAVED_P; i++)
        put_format(d->out, "\t%sr p%d, [sp, #%d, mul vl]\n", verb, i, SAVED_Z * PREDICATES_IN_A_VECTOR + i);
}

// Leaves in x0 whether the machine has the feature.
static void ask_for_feature(const Dispatch *d, int feature) {
    const A64Platform *platform = d->platform;
    A64FeatureTest test = platform->feature_tests[feature];
    if (!test.name) {
        put_format(d->out, "\tmov x0, #%d\n\tbl %s%s\n", test.entry, platform->symbol_prefix,
                   platform->feature_function);
        put_format(d->out, "\ttst x0, #%#x\n\tcset x0, ne\n", test.mask);
        return;
    }
    // The answer stays 0 if the system does not know the name.
    put_address(d, 0, "feature", feature);
    put_format(d->out, "\tmov x1, #4\n\tstp xzr, x1, [x29, #%d]\n", ANSWER);
    put_format(d->out, "\tadd x1, x29, #%d\n\tadd x2, x29, #%d\n\tmov x3, #0\n\tmov x4, #0\n", ANSWER, ANSWER_SIZE);
    put_format(d->out, "\tbl %s%s\n", platform->symbol_prefix, platform->feature_function);
    put_format(d->out, "\tldr w0, [x29, #%d]\n\tcmp w0, #0\n\tcset x0, ne\n", ANSWER);
}

static void enter_chooser(const Dispatch *d, bool keeps_sve) {
    Buffer *out = d->out;
    put_format(out, "\n\t%s\n\t.p2align 2\n", d->platform->code_section);
    if (keeps_sve) put_string(out, "\t.arch armv8.2-a+sve\n");
    put_own_line(d, "", "chooser", keeps_sve, ":\n\t.cfi_startproc");
    if (d->platform->protects_branches) put_string(out, "\tpaciasp\n\t.cfi_negate_ra_state\n");
    put_format(out, "\tstp x29, x30, [sp, #-%d]!\n\tmov x29, sp\n\t.cfi_def_cfa x29, %d\n", FRAME_SIZE, FRAME_SIZE);
    put_format(out, "\t.cfi_offset x30, %d\n\t.cfi_offset x29, %d\n", 8 - FRAME_SIZE, -FRAME_SIZE);
    move_arguments(d, "st");
    put_format(out, "\t.cfi_offset x19, %d\n", SAVED_X19 - FRAME_SIZE);
    if (!keeps_sve) return;
    put_format(out, "\taddvl sp, sp, #-%d\n", SVE_AREA);
    move_sve_registers(d, "st");
}

// Goes on to the version in x17. Loading q0 clears the rest of z0, so the SVE registers come last.
static void leave_chooser(const Dispatch *d, bool keeps_sve) {
    move_arguments(d, "ld");
    if (keeps_sve) move_sve_registers(d, "ld");
    put_format(d->out, "\t.cfi_remember_state\n\tmov sp, x29\n\tldp x29, x30, [sp], #%d\n", FRAME_SIZE);
    put_string(d->out, "\t.cfi_def_cfa sp, 0\n\t.cfi_restore x19\n\t.cfi_restore x29\n\t.cfi_restore x30\n");
    if (d->platform->protects_branches) put_string(d->out, "\tautiasp\n\t.cfi_negate_ra_state\n");
    put_string(d->out, "\tbr x17\n\t.cfi_restore_state\n");
}

// Some platforms want the name in a register, and others on the stack.
static void give_up(const Dispatch *d) {
    const char *prefix = d->platform->symbol_prefix;
    put_string(d->out, "\tldr x2, [x9, #8]\n\tstr x2, [sp, #-16]!\n\tmov w0, #2\n");
    put_address(d, 1, "no_version", 0);
    put_format(d->out, "\tbl %sdprintf\n\tbl %sabort\n", prefix, prefix);
}

// It takes the record in x9, and gathers the machine's features in x19.
static void put_chooser(const Dispatch *d, bool keeps_sve) {
    Buffer *out = d->out;
    enter_chooser(d, keeps_sve);
    put_format(out, "\tmov x19, #%u\n", ~d->asked & (unsigned)low_mask(FEATURE_COUNT));
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!(d->asked >> feature & 1)) continue;
        ask_for_feature(d, feature);
        put_format(out, "\torr x19, x19, x0, lsl #%d\n", feature);
    }
    put_format(out, "\tldr x9, [x29, #%d]\n\tmov x10, x9\n", SAVED_GENERAL + 8 * 9);
    put_string(out, "1:\tldp x11, x17, [x10, #16]!\n"
                    "\tbics xzr, x11, x19\n"
                    "\tb.ne 1b\n"
                    "\tcbz x17, 2f\n"
                    "\tstr x17, [x9]\n");
    leave_chooser(d, keeps_sve);
    put_string(out, "2:\n");
    give_up(d);
    put_string(out, "\t.cfi_endproc\n");
}

static void put_chooser_strings(const Dispatch *d, Arena *arena) {
    put_format(d->out, "\n\t%s\n", d->platform->constant_section);
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        const char *name = d->platform->feature_tests[feature].name;
        if (name && d->asked >> feature & 1) put_string_constant(d, "feature", feature, text_of(name));
    }
    Buffer message = {arena};
    put_string(&message, "%s: this machine has the features of none of its versions:");
    for (int i = 0; i < d->versions.count; i++) put_format(&message, " %s", d->versions.at[i].cpu);
    put_char(&message, '\n');
    put_string_constant(d, "no_version", 0, buffer_text(&message));
}

// Each function

static void put_entry(const Dispatch *d, const A64Output *output, const A64Dispatched *function, int number) {
    const A64Platform *platform = d->platform;
    const char *landing_pad = platform->protects_branches ? "\tbti c\n" : "";
    put_code_section(output, &function->symbol);
    if (function->has_sve_convention) put_sve_convention(output, &function->symbol);
    put_definition(output, &function->symbol);
    put_format(d->out, "\t.cfi_startproc\n%s", landing_pad);
    put_with_part(d, "adrp x16, ", platform->direct.page, "record", number);
    put_with_part(d, "ldr x17, [x16, ", platform->direct.offset, "record", number);
    put_format(d->out, "\tbr x17\n%sfirst%d:\n%s", platform->label_prefix, number, landing_pad);
    put_with_part(d, "add x9, x16, ", platform->direct.offset, "record", number);
    put_own_line(d, "\tb ", "chooser", function->has_sve_convention, "\n\t.cfi_endproc");
    put_size(output, &function->symbol);
}

static void put_record(const Dispatch *d, const A64Output *output, const A64Dispatched *function, int number) {
    put_format(d->out, "\t%s\n", d->platform->constant_section);
    put_string_constant(d, "name", number, function->symbol.name);
    put_format(d->out, "\t%s\n\t.p2align 3\n", d->platform->data_section);
    put_own_line(d, "", "record", number, ":");
    put_format(d->out, "\t.xword %sfirst%d, ", d->platform->label_prefix, number);
    put_own_line(d, "", "name", number, "");
    for (int i = d->versions.count - 1; i >= 0; i--) {
        A64Output of_version = *output;
        of_version.version = d->versions.at[i].tag;
        put_format(d->out, "\t.xword %u, ", function->needs[i]);
        put_symbol(&of_version, &function->symbol);
        put_char(d->out, '\n');
    }
    put_string(d->out, "\t.xword 0, 0\n");
}

void put_dispatch(const A64Output *output, Arena *arena, A64Versions versions, A64DispatchedList functions) {
    if (!functions.count) return;
    const A64Platform *platform = output->platform;
    Dispatch d = {output->out, platform, platform->generated_prefix, versions};
    bool uses_chooser[2] = {false, false}; // by whether it keeps the SVE registers
    for (int i = 0; i < functions.count; i++) {
        put_entry(&d, output, &functions.at[i], i);
        put_record(&d, output, &functions.at[i], i);
        uses_chooser[functions.at[i].has_sve_convention] = true;
        for (int version = 0; version < versions.count; version++) d.asked |= functions.at[i].needs[version];
    }
    d.asked &= ~features_of_every_machine(platform);
    if (uses_chooser[false]) put_chooser(&d, false);
    if (uses_chooser[true]) put_chooser(&d, true);
    put_chooser_strings(&d, arena);
}
