#pragma once

#include "api/compiler.h"

// Reads a file of transform scripts, and adds it to those that "transform-interpreter" looks in.
void preload_library(VrwCompiler *c, const char *path);
