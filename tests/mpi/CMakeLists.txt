chip_profile_test(mpi.halo_exchange pocl ${CMAKE_CURRENT_SOURCE_DIR}/halo_exchange)
