add_subdirectory(nff)
add_subdirectory(scan)
