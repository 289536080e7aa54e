chip_sources(sources)
add_library(CHIP SHARED ${sources})
target_include_directories(CHIP PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(CHIP PRIVATE chip_core)
# The runtime outlives main, so it must outlive dlclose too.
target_link_options(CHIP PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                 LINKER:-z,nodelete LINKER:-Bsymbolic)
set_target_properties(CHIP PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
chip_place(CHIP lib runtime)
