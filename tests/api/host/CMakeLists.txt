# Programs that the host's own compilers build, from the public headers and libCHIP.so alone.
find_package(OpenCL REQUIRED)
set(code_object ${CMAKE_CURRENT_BINARY_DIR}/kernels.co)
add_test(NAME api.code_object.build
         COMMAND ${CHIP_BIN_DIR}/hipcc --genco ${CMAKE_CURRENT_SOURCE_DIR}/kernels.hip -o ${code_object})
set_tests_properties(api.code_object.build PROPERTIES FIXTURES_SETUP api.code_object)

function(host_program_test source)
  cmake_path(GET source STEM stem)
  add_executable(api_${stem} ${source})
  target_include_directories(api_${stem} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support ${PROJECT_SOURCE_DIR}/include/cuda)
  target_link_libraries(api_${stem} PRIVATE CHIP)
  foreach(profile ${ARGN})
    chip_profile_test(api.${stem} ${profile} $<TARGET_FILE:api_${stem}> ${code_object})
    set_tests_properties(api.${stem}.${profile} PROPERTIES FIXTURES_REQUIRED api.code_object)
  endforeach()
endfunction()

host_program_test(modules.cpp intel level0)
host_program_test(driver.c pocl level0)
host_program_test(interop.cpp pocl intel)
target_link_libraries(api_interop PRIVATE OpenCL::OpenCL)
