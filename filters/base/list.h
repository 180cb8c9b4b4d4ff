/* A dynamic array. */
#ifndef TRC_BASE_LIST_H
#define TRC_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero a list before its first use. Its items have one `size` in bytes, which every call is
 * given. */
typedef struct trc_list {
    void *items;
    size_t count, capacity; /* in items */
} trc_list;

/* Makes room for `count` items in all, and keeps the contents. Returns false if memory runs out. */
bool trc_list_reserve(trc_list *list, size_t count, size_t size);

/* Copies an item to the end. Returns false if memory runs out. */
bool trc_list_append(trc_list *list, const void *item, size_t size);

/* Replaces the contents by a copy of `items`. Returns false if memory runs out. */
bool trc_list_assign(trc_list *list, const void *items, size_t count, size_t size);

/* Returns whether the list has exactly these items, byte for byte. */
bool trc_list_equals(const trc_list *list, const void *items, size_t count, size_t size);

/* Frees the items, and leaves an empty list that may be used again. */
void trc_list_free(trc_list *list);

#ifdef __cplusplus
}
#endif
#endif
