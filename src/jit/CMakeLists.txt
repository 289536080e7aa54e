chip_sources(sources)
add_library(chip_jit_client STATIC ${sources})
target_link_libraries(chip_jit_client PUBLIC chip_image chip_support PRIVATE chip::xxhash)
