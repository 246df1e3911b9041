// Types, attributes and strings as text, for messages and comments.
#pragma once

#include "ir/op.h"
#include "support/buffer.h"

// These live as long as the context.
const char *type_text(Context *ctx, const Type *type);
const char *attr_text(Context *ctx, const Attr *attr);

// Without its `%`. None if a rewrite has made the value in a place that names none, or if it is a later one of a group.
Text name_in_source(const Context *ctx, const Value *value);

// As between the quotes of a string: all that is not printable ASCII is escaped.
void put_escaped(Buffer *out, Text text);
