// The data that a file keeps at its end, for attributes to refer to by name:
//
//   memref.global @w : memref<2xi16> = dense_resource<weights>
//   {-# dialect_resources: { builtin: { weights: "0x0200000007000900" } } #-}
//
// A blob is four bytes of alignment and then its elements, in hex. It stays in the source until it is needed.
#pragma once

#include "ir/attr.h"

struct Resource {
    Text key;            // without any quotes
    Text section, owner; // dialect_resources and builtin, for a blob
    Text value;          // as it is written
    const Attr *read;    // the dense attribute that was last made of it
};

// False if the owner has one of this key already.
bool add_resource(Context *ctx, Resource resource);

static inline bool is_blob(const Resource *resource) {
    return text_is(resource->section, "dialect_resources") && text_is(resource->owner, "builtin");
}

// The blob that a dense_resource<...> names; NULL for any other attribute, and if the file has no such blob.
Resource *blob_of(const Context *ctx, const Attr *attr);

// A dense_resource<...> as a dense attribute, if its blob has the size of its type. Any other attribute as it is.
const Attr *with_resource_read(Context *ctx, const Attr *attr);
#define UNREADABLE_VALUE "neither numbers of up to 64 bits, nor a dense_resource that the file has at that size"
