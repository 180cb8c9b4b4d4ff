#include "base/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool trc_list_reserve(trc_list *list, size_t count, size_t size)
{
    if (count <= list->capacity)
        return true;
    if (count > SIZE_MAX / 4 / size)
        return false;
    size_t capacity = count + count / 2 + 4;
    void *items = realloc(list->items, capacity * size);
    if (items)
        *list = (trc_list){items, list->count, capacity};
    return items != NULL;
}

bool trc_list_append(trc_list *list, const void *item, size_t size)
{
    if (!trc_list_reserve(list, list->count + 1, size))
        return false;
    memcpy((char *)list->items + size * list->count++, item, size);
    return true;
}

bool trc_list_assign(trc_list *list, const void *items, size_t count, size_t size)
{
    if (!trc_list_reserve(list, count, size))
        return false;
    if (count)
        memcpy(list->items, items, count * size);
    list->count = count;
    return true;
}

bool trc_list_equals(const trc_list *list, const void *items, size_t count, size_t size)
{
    return list->count == count && (count == 0 || memcmp(list->items, items, count * size) == 0);
}

void trc_list_free(trc_list *list)
{
    free(list->items);
    *list = (trc_list){0};
}
