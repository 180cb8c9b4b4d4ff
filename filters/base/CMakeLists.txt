trocar_add_core(base
  SOURCES buffer.c camera.c depth_peeling.c geometry.c image.c list.c parallel.c shapes.c
    sight.c statistics.c status.c triangulate.c tuples.c volume.c volume_mixing.c
    mpi/cpu_cores.c mpi/halo_exchange.c mpi/kd_partition.c mpi/ranks.c
    os/file.c os/subprocess.c os/subprocess_helper.c os/threads.c
    simd/dispatch.c)
