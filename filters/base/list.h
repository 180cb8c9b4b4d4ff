/* An array that grows at its end. */
#ifndef TRC_BASE_LIST_H
#define TRC_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts zeroed. All its items have one size, which each call repeats. */
typedef struct trc_list {
    void *items;
    size_t count, capacity;
} trc_list;

/* Makes room for `count` items in all. Each of these is false if memory runs out. */
bool trc_list_reserve(trc_list *list, size_t count, size_t size);
bool trc_list_append(trc_list *list, const void *item, size_t size);
bool trc_list_assign(trc_list *list, const void *items, size_t count, size_t size);

bool trc_list_equals(const trc_list *list, const void *items, size_t count, size_t size);
void trc_list_free(trc_list *list);

#ifdef __cplusplus
}
#endif
#endif
