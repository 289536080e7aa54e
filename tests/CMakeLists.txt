find_package(Catch2 3 REQUIRED CONFIG)
find_program(CHIP_LLVM_SPIRV NAMES llvm-spirv-19 llvm-spirv HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_compile_options(-O0)
# Catch2 may come from a newer compiler than the libstdc++ that we link against; the one that we run with has it all.
add_link_options(LINKER:--allow-shlib-undefined)

add_custom_target(check_doubles COMMAND ${CMAKE_CTEST_COMMAND} -L doubles --output-on-failure
                  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
