// Which memory a module may write, so that a header can say `const` of the rest.
#pragma once

#include "ir/op.h"

// A set of the memrefs and pointers through which something may be written, or that get out of sight.
Table find_written_memory(Arena *arena, Op *module);

static inline bool may_be_written(const Table *written, const Value *memory) { return map_get(written, memory); }
