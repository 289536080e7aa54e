find_path(CHIP_CLANG_INCLUDE_DIR clang/Sema/Sema.h HINTS ${LLVM_INCLUDE_DIRS} REQUIRED)

# Clang's symbols come from the program that loads it.
chip_sources(sources)
add_library(chip-clang-plugin MODULE ${sources})
target_include_directories(chip-clang-plugin SYSTEM PRIVATE ${CHIP_CLANG_INCLUDE_DIR})
target_link_libraries(chip-clang-plugin PRIVATE chip::llvm)
target_compile_options(chip-clang-plugin PRIVATE $<$<CONFIG:Release>:-O1>)
chip_place(chip-clang-plugin lib/chip compiler)
