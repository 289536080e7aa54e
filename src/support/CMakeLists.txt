chip_sources(sources)
add_library(chip_support STATIC ${sources})
target_include_directories(chip_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(chip_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS} PRIVATE spdlog::spdlog_header_only
                      nlohmann_json::nlohmann_json)
