/* Moves voxels between the ranks that hold a volume. */
#ifndef TRC_BASE_MPI_HALO_EXCHANGE_H
#define TRC_BASE_MPI_HALO_EXCHANGE_H

#include "base/buffer.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. Makes `part` the same volume, holding at least `wanted`, which may be empty. It
 * points into `memory`, unless `volume` holds all of that already. Flags come along if
 * `hiding_flags` is set, which it has to be on all ranks or none. */
trc_status trc_exchange_halo(const trc_volume *volume, trc_box wanted, trc_buffer *memory,
                             trc_volume *part, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
