// The options and formats of the AArch64 back end.
#pragma once

#include "api/compiler.h"

// These leave through misuse() if the list, or --mcpu, names what the back end does not know.
void check_aarch64_features(VrwCompiler *c, const char *list);
void check_aarch64_cpu(VrwCompiler *c, const char *name);
void check_dispatch(VrwCompiler *c, const char *list);
void check_aarch64_target(VrwCompiler *c, const char *triple);
void check_aarch64_options(VrwCompiler *c);

void emit_aarch64(VrwCompiler *c, Op *module, Buffer *out);
void emit_header(VrwCompiler *c, Op *module, Buffer *out);
