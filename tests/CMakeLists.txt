find_package(Catch2 3 REQUIRED CONFIG)
find_program(CHIP_LLVM_SPIRV NAMES llvm-spirv-19 llvm-spirv HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_compile_options(-O0)

add_custom_target(check_doubles COMMAND ${CMAKE_CTEST_COMMAND} -L doubles --output-on-failure
                  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)

find_program(CHIP_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm REQUIRED)
find_program(CHIP_SPIRV_VAL spirv-val REQUIRED)

# chip_use_tools(TEST): puts our programs, FileCheck, the SPIR-V tools and CMake on the test's PATH.
function(chip_use_tools test)
  set(folders ${CMAKE_COMMAND} ${CHIP_SPIRV_VAL} ${CHIP_FILECHECK})
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(APPEND folders ${CHIP_PRIVATE_DIR} ${CHIP_BIN_DIR})
  list(TRANSFORM folders PREPEND PATH=path_list_prepend:)
  set_tests_properties(${test} PROPERTIES ENVIRONMENT_MODIFICATION "${folders}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
