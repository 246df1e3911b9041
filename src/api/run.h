// Running a function on the caller's data.
#pragma once

#include "api/compiler.h"
#include "interp/interp.h"

// What vrw_set_data has set, in the scratch arena.
Call *given_call(VrwCompiler *c);
