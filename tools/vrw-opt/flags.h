// The command line: one table of flags, read into a command and printed as help.
#pragma once

#include <stdio.h>

#include "vrw/vrw.h"

#define SPLIT_MARKER "// -----"

typedef struct {
    const char *name, *value; // the value is NULL if none was given
    bool is_step;             // or else an option of the library
} Setting;

// The values of a flag that may be given many times.
typedef struct {
    const char **at;
    int count;
} FlagValues;

// What a flag does not set is NULL, unless it has a default.
typedef struct {
    const char *input, *output; // "-" for the standard streams
    const char *format;
    const char *header;             // a file, to go with the assembly
    char *features;                 // the lists of every --mattr as one
    const char *function;           // to run, in place of other output
    FlagValues inputs, outputs;     // of that function
    const char *split_marker;       // between the pieces of the input
    const char *verify_diagnostics; // "all" or "only-expected"
    const char *help, *version;
    Setting *settings; // in the order given
    int setting_count;
    struct Response *responses; // the files that it has named with `@`
} Command;

// A wrong command line ends the program.
Command read_command(char **words);
void free_command(Command *command);

void print_help(FILE *out);
