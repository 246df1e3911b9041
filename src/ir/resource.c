#include "ir/resource.h"

bool add_resource(Context *ctx, Resource resource) {
    uint64_t hash = hash_text(resource.key);
    if (is_blob(&resource) && table_find_named(&ctx->file.blobs, hash, resource.key)) return false;
    Resource *kept = COPY_ARRAY(&ctx->arena, Resource, &resource, 1);
    array_push(&ctx->arena, &ctx->file.resources, kept);
    if (is_blob(kept)) table_add(&ctx->arena, &ctx->file.blobs, hash, kept);
    return true;
}

Resource *blob_of(const Context *ctx, const Attr *attr) {
    if (attr->kind != ATTR_OPAQUE || !attr->elements.count) return NULL;
    Text key = attr->elements.at[0]->text;
    return table_find_named(&ctx->file.blobs, hash_text(key), key);
}

const Attr *with_resource_read(Context *ctx, const Attr *attr) {
    enum { HEAD = sizeof "\"0x04000000" - 1, TAIL = sizeof "\"" - 1 };
    Resource *blob = blob_of(ctx, attr);
    if (!blob || !has_bits(attr->type->element)) return attr;
    if (blob->read && blob->read->type == attr->type) return blob->read;
    int size = (blob->value.count - HEAD - TAIL) / 2;
    if (size != dynamic_multiply(attr->type->lanes, dense_element_size(attr->type->element)) || attr->type->scalable)
        return attr;

    ArenaMark mark = arena_mark(&ctx->scratch);
    char *bytes = arena_take(&ctx->scratch, (size_t)size);
    const char *digits = blob->value.at + HEAD;
    for (int i = 0; i < size; i++, digits += 2) bytes[i] = (char)(hex_value(digits[0]) << 4 | hex_value(digits[1]));
    blob->read = intern_attr(ctx, &(Attr){ATTR_DENSE, .type = attr->type, .text = {bytes, size}});
    arena_release(&ctx->scratch, mark);
    return blob->read;
}
