# Each file in a folder here is one test: see ./run.
find_program(CHIP_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm REQUIRED)
find_program(CHIP_SPIRV_VAL spirv-val REQUIRED)
cmake_path(GET CHIP_FILECHECK PARENT_PATH filecheck_folder)
cmake_path(GET CHIP_SPIRV_VAL PARENT_PATH spirv_folder)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cu */*.hip */*.ll */*.test)
foreach(source ${sources})
  string(REGEX REPLACE "(.*)/([^.]*).*" "passes.\\1.\\2" name ${source})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  set(folders ${spirv_folder} ${filecheck_folder} ${CHIP_PRIVATE_DIR} ${CHIP_BIN_DIR})
  list(TRANSFORM folders PREPEND PATH=path_list_prepend:)
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 LABELS passes ENVIRONMENT_MODIFICATION "${folders}")
endforeach()
