// vrw-opt: the command line of libvrw.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "data.h"
#include "descriptors.h"
#include "expect.h"
#include "files.h"
#include "flags.h"
#include "report.h"

typedef struct {
    Command command;
    VrwCompiler *compiler;
    const char *file_name;      // as diagnostics give it
    Expectations *expectations; // NULL unless diagnostics are being verified
    int program_status;         // under --run
    char *header;               // under --header, as far as it has been made
    size_t header_size;
} Tool;

static void on_diagnostic(void *user, const VrwDiagnostic *diagnostic) {
    Tool *tool = user;
    if (tool->expectations)
        match_diagnostic(tool->expectations, diagnostic);
    else
        print_diagnostic(diagnostic);
}

static bool on_output(void *user, const char *bytes, size_t size) {
    (void)user;
    write_output(bytes, size);
    return true;
}

static bool on_header(void *user, const char *bytes, size_t size) {
    Tool *tool = user;
    tool->header = allocated(realloc(tool->header, tool->header_size + size));
    memcpy(tool->header + tool->header_size, bytes, size);
    tool->header_size += size;
    return true;
}

static bool on_log(void *user, const char *bytes, size_t size) {
    (void)user;
    return write_all(STDERR_FILENO, bytes, size);
}

static void require(VrwStatus status) {
    if (status) exit((int)status);
}

// A wrong command line is refused before any input is read.
static void configure(Tool *tool) {
    const Command *command = &tool->command;
    vrw_set_log(tool->compiler, on_log, NULL);
    // No zero byte follows a piece of a split file.
    if (!command->split_marker) require(vrw_set_option(tool->compiler, "borrow-text", NULL));
    require(vrw_set_option(tool->compiler, "mattr", command->features ? command->features : ""));
    for (int i = 0; i < command->setting_count; i++) {
        Setting setting = command->settings[i];
        require((setting.is_step ? vrw_check_step : vrw_set_option)(tool->compiler, setting.name, setting.value));
    }
    require(vrw_check_format(tool->compiler, command->format));
}

// The output's name chooses nothing, unlike a C compiler's. So `-o kernel.o` gets MLIR, which is seldom what was meant.
static void check_output_name(const Command *command) {
    static const struct {
        const char *extension, *format; // NULL for machine code
    } kinds[] = {
        {".s", "aarch64"},
        {".S", "aarch64"},
        {".asm", "aarch64"},
        {".ptx", "ptx"},
        {".h", "header"},
        {".hpp", "header"},
        {".dot", "dot"},
        {".gv", "dot"},
        {".o"},
        {".obj"},
        {".a"},
        {".so"},
        {".dylib"},
        {".cubin"},
    };
    const char *name = command->output, *extension = strrchr(name, '.');
    if (command->function || !extension) return;
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(extension, kinds[i].extension) != 0) continue;
        if (!kinds[i].format)
            report(VRW_SEVERITY_WARNING,
                   "'%s' gets text, not machine code; --emit=aarch64 and --emit=ptx give text for an assembler", name);
        else if (!strcmp(command->format, "mlir"))
            report(VRW_SEVERITY_WARNING, "'%s' gets MLIR text; did you mean --emit=%s?", name, kinds[i].format);
    }
}

// A process passes on only the low 8 bits of its result. With those of 256, a failure would look like success.
static int exit_status_of(const char *function, int result) {
    int status = (int)((unsigned)result & 0xff);
    if (result && !status) {
        report(VRW_SEVERITY_ERROR, "@%s returns %d, which as an exit status would be 0", function, result);
        return VRW_ERROR;
    }
    if (result < INT8_MIN || result > UINT8_MAX)
        report(VRW_SEVERITY_WARNING, "@%s returns %d, which as an exit status is %d", function, result, status);
    return status;
}

static bool process(Tool *tool, Text text) {
    const Command *command = &tool->command;
    if (vrw_parse(tool->compiler, tool->file_name, text.at, (size_t)text.count)) return false;
    for (int i = 0; i < command->setting_count; i++) {
        Setting setting = command->settings[i];
        if (setting.is_step && vrw_apply(tool->compiler, setting.name, setting.value)) return false;
    }
    if (command->header && vrw_emit(tool->compiler, "header", on_header, tool)) return false;
    if (!command->function) return !vrw_emit(tool->compiler, command->format, on_output, NULL);

    int result = 0;
    if (vrw_run(tool->compiler, command->function, on_output, NULL, &result)) return false;
    int status = exit_status_of(command->function, result);
    if (!tool->program_status) tool->program_status = status;
    return true;
}

// The text before the next marker. A marker that its last character goes on from is a ruler in a comment.
static Text next_piece(Text text, Text marker) {
    for (int i = 0; i + marker.count <= text.count; i++) {
        int end = i + marker.count;
        if (text_equal((Text){text.at + i, marker.count}, marker) &&
            (end == text.count || text.at[end] != text.at[end - 1]))
            return (Text){text.at, i};
    }
    return text;
}

// A piece that fails does not stop the others.
static bool process_pieces(Tool *tool, Text text) {
    Text marker = text_of(tool->command.split_marker);
    bool succeeded = true;
    for (int line = 1;;) {
        char number[16];
        snprintf(number, sizeof number, "%d", line);
        require(vrw_set_option(tool->compiler, "first-line", number));
        Text piece = next_piece(text, marker);
        succeeded &= process(tool, piece);
        if (piece.count == text.count) return succeeded;

        write_output(SPLIT_MARKER "\n", strlen(SPLIT_MARKER "\n")); // a comment in every format, unlike a user's own
        for (int i = 0; i < piece.count; i++) line += piece.at[i] == '\n';
        text = (Text){text.at + piece.count + marker.count, text.count - piece.count - marker.count};
    }
}

static bool process_input(Tool *tool, Text text) {
    const char *which = tool->command.verify_diagnostics;
    Expectations expectations = {tool->file_name, .allows_others = which && !strcmp(which, "only-expected")};
    if (which) read_expectations(tool->expectations = &expectations, text);
    bool succeeded = tool->command.split_marker ? process_pieces(tool, text) : process(tool, text);
    tool->expectations = NULL;
    succeeded = which ? finish_expectations(&expectations) : succeeded;

    if (succeeded && tool->command.header) {
        open_output(tool->command.header);
        write_output(tool->header, tool->header_size);
    }
    free(tool->header);
    return succeeded;
}

static int compile(Tool *tool) {
    tool->compiler = allocated(vrw_create(on_diagnostic, tool));
    tool->file_name = strcmp(tool->command.input, "-") ? tool->command.input : "<stdin>";
    configure(tool);
    check_output_name(&tool->command);
    VrwData data = read_data(&tool->command);
    require(vrw_set_data(tool->compiler, &data));
    Text text = read_input(tool->command.input);
    open_output(tool->command.output);
    bool succeeded = process_input(tool, text);
    if (succeeded) {
        write_arrays(&data);
        keep_outputs();
    }
    vrw_destroy(tool->compiler);
    free_data(&data);
    free((void *)text.at);
    return succeeded ? tool->program_status : VRW_ERROR;
}

// The text is gathered first, as stdio would lose what a non-blocking pipe does not take.
static int describe(const Command *command) {
    char *text;
    size_t size;
    FILE *out = allocated(open_memstream(&text, &size));
    if (command->help)
        print_help(out);
    else
        fprintf(out, "vrw-opt %s\n", vrw_version());
    fclose(out);
    open_output("-");
    write_output(allocated(text), size);
    free(text);
    return VRW_OK;
}

int main(int count, char **words) {
    // A closed pipe and a full quota are errors in writing like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    Tool tool = {read_command(words + (count > 0))};
    int status = tool.command.help || tool.command.version ? describe(&tool.command) : compile(&tool);
    free_command(&tool.command);
    return status;
}
