// --input and --output: the files behind them, which the library never touches.
#pragma once

#include "flags.h"

// Reads the input files. A failure ends the program.
VrwData read_data(const Command *command);

// Opens and writes an output for each array that a run has saved.
void write_arrays(const VrwData *data);

void free_data(VrwData *data);
