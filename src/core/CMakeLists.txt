chip_sources(sources)
add_library(chip_core STATIC ${sources})
target_link_libraries(chip_core PUBLIC chip_jit_client)
