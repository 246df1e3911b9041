// The input and the output. "-" names a standard stream. A failure ends the program.
#pragma once

#include "support/base.h"

// A zero byte follows it. The caller frees it.
Text read_input(const char *name);

// Opening an output ends the one before. A plain file is written under another name, and takes its place only in
// keep_outputs. So a failure before that leaves all of them as they were.
void open_output(const char *name);
void write_output(const char *bytes, size_t size);
void keep_outputs(void);
