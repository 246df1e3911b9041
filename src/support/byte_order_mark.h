// Some editors start a UTF-8 file with a byte order mark. It is no part of the text, and counts in no column.
#pragma once

#include "support/base.h"

static inline Text without_byte_order_mark(Text text) {
    return text.count >= 3 && !memcmp(text.at, "\xEF\xBB\xBF", 3) ? (Text){text.at + 3, text.count - 3} : text;
}
