chip_sources(sources)
add_library(chip_image STATIC ${sources})
target_include_directories(chip_image PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(chip_image PRIVATE nlohmann_json::nlohmann_json chip::xxhash Threads::Threads)
