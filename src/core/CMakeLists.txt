chip_sources(sources)
add_library(chip_core STATIC ${sources})
target_link_libraries(chip_core PUBLIC chip_jit_client)
set_source_files_properties(texture/Object.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
