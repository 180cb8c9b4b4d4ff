trocar_add_core(base
  SOURCES buffer.c camera.c geometry.c image.c layers.c list.c mixture.c parallel.c shapes.c
    sight.c statistics.c status.c triangulate.c tuples.c volume.c
    mpi/halo_exchange.c mpi/kd_partition.c mpi/machine.c mpi/ranks.c
    os/file.c os/subprocess.c os/subprocess_helper.c os/threads.c
    simd/dispatch.c)
