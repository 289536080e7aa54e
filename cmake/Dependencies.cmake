find_package(LLVM 19.1 REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_package(spdlog REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_program(CHIP_CLANG clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_program(CHIP_LLVM_LINK llvm-link HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_library(chip::xxhash UNKNOWN IMPORTED)
set_target_properties(chip::xxhash PROPERTIES IMPORTED_LOCATION ${XXHASH_LIBRARY}
                                              INTERFACE_INCLUDE_DIRECTORIES ${XXHASH_INCLUDE_DIR})

add_library(chip::llvm INTERFACE IMPORTED)
target_include_directories(chip::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(chip::llvm INTERFACE LLVM)
