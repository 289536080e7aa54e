chip_sources(sources)
add_library(chip_passes STATIC ${sources})
target_include_directories(chip_passes PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(chip_passes PUBLIC chip_image chip::llvm)
# The time is spent inside libLLVM, so optimising the passes harder only slows the build.
target_compile_options(chip_passes PRIVATE $<$<CONFIG:Release>:-O1>)
