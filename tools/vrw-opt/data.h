// --input and --output: the files behind them, which the library never touches.
#pragma once

#include "flags.h"

// Reads the input files. A failure ends the program.
VrwData read_data(const Command *command);

// Writes the files that a run has filled.
void save_outputs(const VrwData *data);

void free_data(VrwData *data);
