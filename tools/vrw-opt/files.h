// The input and the output. "-" names a standard stream. A failure ends the program.
#pragma once

#include "support/base.h"

// A zero byte follows it. The caller frees it.
Text read_input(const char *name);

// A plain file is written under another name, and takes its place only in keep_output.
void open_output(const char *name);
void write_output(const char *bytes, size_t size);
void keep_output(void);

// Ends an output so that a second can be opened. keep_output then keeps both, and a failure before that neither.
void set_output_aside(void);
