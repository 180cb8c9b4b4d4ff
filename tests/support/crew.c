#include "support/crew.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

typedef struct mailbox {
    sem_t posted, taken;
    const void *bytes;
    size_t size;
} mailbox;

typedef struct member {
    trc_ranks ranks;
    mailbox (*mail)[MOST_RANKS]; /* from, to */
    rank_job *job;
    void *context;
    trc_status status;
    trc_error error;
} member;

static void send(void *context, int peer, const void *bytes, size_t size)
{
    const member *self = context;
    mailbox *box = &self->mail[self->ranks.rank][peer];
    box->bytes = bytes;
    box->size = size;
    sem_post(&box->posted);
    sem_wait(&box->taken);
}

static void receive(void *context, int peer, void *bytes, size_t size)
{
    const member *self = context;
    mailbox *box = &self->mail[peer][self->ranks.rank];
    sem_wait(&box->posted);
    if (box->size != size)
        abort();
    if (size)
        memcpy(bytes, box->bytes, size);
    sem_post(&box->taken);
}

static void broadcast(void *context, int root, void *bytes, size_t size)
{
    const trc_ranks *ranks = context;
    if (ranks->rank != root)
        receive(context, root, bytes, size);
    for (int peer = 0; ranks->rank == root && peer < ranks->count; peer++)
        if (peer != root)
            send(context, peer, bytes, size);
}

static void reduce(void *context, trc_reduction how, void *values, size_t count)
{
    const trc_ranks *ranks = context;
    size_t size = how == TRC_BITWISE_OR ? count : count * sizeof(double);
    double *own = values, *other = calloc(size + 1, 1);
    if (ranks->rank)
        send(context, 0, values, size);
    for (int peer = 1; !ranks->rank && peer < ranks->count; peer++) {
        receive(context, peer, other, size);
        for (size_t i = 0; i < count; i++)
            if (how == TRC_BITWISE_OR)
                ((uint8_t *)values)[i] |= ((uint8_t *)other)[i];
            else
                own[i] = how == TRC_SUM ? own[i] + other[i] : fmax(own[i], other[i]);
    }
    free(other);
    broadcast(context, 0, values, size);
}

static void *work(void *argument)
{
    member *self = argument;
    omp_set_num_threads(1);
    self->status = self->job(&self->ranks, self->context, &self->error);
    self->status = trc_ranks_finish(&self->ranks, self->status, &self->error);
    return NULL;
}

trc_status run_on_ranks(int count, rank_job *job, void *context, trc_error *error)
{
    mailbox mail[MOST_RANKS][MOST_RANKS];
    member crew[MOST_RANKS] = {0};
    pthread_t threads[MOST_RANKS];
    for (int i = 0; i < count * count; i++) {
        sem_init(&mail[i / count][i % count].posted, 0, 0);
        sem_init(&mail[i / count][i % count].taken, 0, 0);
    }
    for (int rank = 0; rank < count; rank++) {
        crew[rank] = (member){
            .ranks = {rank, count, &crew[rank], send, receive, broadcast, reduce, TRC_OK, {""}},
            .mail = mail,
            .job = job,
            .context = context};
        pthread_create(&threads[rank], NULL, work, &crew[rank]);
    }
    for (int rank = 0; rank < count; rank++) {
        pthread_join(threads[rank], NULL);
        if (crew[rank].status != crew[0].status ||
            (crew[0].status && strcmp(crew[rank].error.message, crew[0].error.message) != 0))
            abort();
    }
    *error = crew[0].error;
    return crew[0].status;
}

trc_volume deal_volume(const trc_volume *whole, trc_ranks *ranks, dealing how)
{
    trc_box all = trc_box_of_size(whole->size), held = all;
    if (how == SLABS_ALONG_X) {
        held.low[0] = whole->size[0] * ranks->rank / ranks->count;
        held.high[0] = whole->size[0] * (ranks->rank + 1) / ranks->count;
    } else if (ranks->rank != (how == ALL_ON_FIRST ? 0 : ranks->count - 1)) {
        held = (trc_box){0};
    }
    size_t size = trc_scalar_size(whole->type) * whole->components, count = trc_box_count(held);
    uint8_t *voxels = count ? malloc(count * (size + (whole->flags != NULL))) : NULL;
    trc_volume piece = *whole;
    piece.voxels = voxels;
    piece.flags = whole->flags && voxels ? voxels + count * size : NULL;
    piece.ranks = ranks;
    piece.held = held;
    if (!voxels)
        return piece;
    TRC_FOR_BOX (at, held) {
        size_t from = trc_box_index(all, at), to = trc_box_index(held, at);
        memcpy(voxels + to * size, (const char *)whole->voxels + from * size, size);
        if (whole->flags)
            voxels[count * size + to] = whole->flags[from];
    }
    return piece;
}
