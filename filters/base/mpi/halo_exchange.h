/* Halo exchange: fetches the voxels that a rank needs from the ranks that hold them. */
#ifndef TRC_BASE_MPI_HALO_EXCHANGE_H
#define TRC_BASE_MPI_HALO_EXCHANGE_H

#include "base/buffer.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets `part` to the same volume as `volume`, but holding at least the box `wanted`, which may be
 * empty. It is collective. `part` points into `memory`, unless `volume` already holds all of
 * `wanted`.
 *
 * The voxels' flags are fetched too if `hiding_flags` is set. It must be set on all ranks or on
 * none. */
trc_status trc_exchange_halo(const trc_volume *volume, trc_box wanted, trc_buffer *memory,
                             trc_volume *part, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
