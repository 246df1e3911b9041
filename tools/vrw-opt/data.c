#include "data.h"

#include <stdlib.h>

#include "files.h"
#include "report.h"

// An output waits in memory until all has gone well.
typedef struct {
    const char *file_name;
    char *bytes;
    size_t size;
} PendingOutput;

static bool hold_output(void *user, const char *bytes, size_t size) {
    PendingOutput *pending = user;
    pending->bytes = memcpy(allocated(realloc(pending->bytes, size)), bytes, size);
    pending->size = size;
    return true;
}

static VrwInput input_of(const char *value) {
    if (value[0] != '@') return (VrwInput){value};
    Text file = read_input(value + 1);
    return (VrwInput){value + 1, file.at, (size_t)file.count};
}

// NAME or NAME=@FILE
static VrwOutput output_of(const char *value) {
    size_t length = strcspn(value, "=");
    const char *rest = value + length;
    if (!length || value[0] == '@' || (*rest && (rest[1] != '@' || !rest[2])))
        quit(VRW_MISUSE, "'--output' is NAME=@FILE.npy, or NAME to print, not '%s'; text is written with -o", value);
    VrwOutput output = {allocated(strndup(value, length))};
    if (!*rest) return output;

    PendingOutput *pending = allocated(calloc(1, sizeof *pending));
    pending->file_name = rest + 2;
    output.write = hold_output;
    output.user = pending;
    return output;
}

VrwData read_data(const Command *command) {
    VrwInput *inputs = allocated(calloc((size_t)command->inputs.count + 1, sizeof *inputs));
    VrwOutput *outputs = allocated(calloc((size_t)command->outputs.count + 1, sizeof *outputs));
    for (int i = 0; i < command->outputs.count; i++) outputs[i] = output_of(command->outputs.at[i]);
    for (int i = 0; i < command->inputs.count; i++) inputs[i] = input_of(command->inputs.at[i]);
    return (VrwData){command->function, inputs, command->inputs.count, outputs, command->outputs.count};
}

void write_arrays(const VrwData *data) {
    for (int i = 0; i < data->output_count; i++) {
        const PendingOutput *pending = data->outputs[i].user;
        if (!pending || !pending->bytes) continue;
        open_output(pending->file_name);
        write_output(pending->bytes, pending->size);
    }
}

void free_data(VrwData *data) {
    for (int i = 0; i < data->input_count; i++) free((void *)data->inputs[i].file);
    for (int i = 0; i < data->output_count; i++) {
        PendingOutput *pending = data->outputs[i].user;
        if (pending) free(pending->bytes);
        free(pending);
        free((void *)data->outputs[i].name);
    }
    free((void *)data->inputs);
    free((void *)data->outputs);
}
