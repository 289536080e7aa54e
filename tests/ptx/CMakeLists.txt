# Run `ptx_fuzz ROUNDS SEED` by hand for longer.
add_executable(ptx_fuzz Fuzz.cpp)
target_link_libraries(ptx_fuzz PRIVATE chip_passes)
add_test(NAME ptx.fuzz COMMAND ptx_fuzz 20000 1)
