# The conformance suite: what Backend.h promises, on every visible device and each of its memory strategies.
# Unrolling, and forbidding it, leave a loop hint that the translator misplaces, which makes the SPIR-V invalid.
set(clang_cl ${CHIP_CLANG} -x cl -cl-std=CL1.2 -O1 -funroll-loops)
foreach(name operations large_frame)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl)
  add_custom_command(OUTPUT ${name}.spv DEPENDS ${source} Arguments.h VERBATIM
    COMMAND ${clang_cl} --no-default-config --target=spir64 -Xclang -disable-llvm-passes -emit-llvm -c ${source} -o ${name}.bc
    COMMAND ${CHIP_LLVM_SPIRV} --spirv-max-version=1.0 ${name}.bc -o ${name}.spv)
endforeach()
add_custom_command(OUTPUT operations.ptx DEPENDS operations.cl Arguments.h VERBATIM
  COMMAND ${clang_cl} --no-default-config --target=nvptx64-nvidia-nvcl -march=sm_52 -nogpulib -S
          ${CMAKE_CURRENT_SOURCE_DIR}/operations.cl -o operations.ptx)

add_library(backend_fixture OBJECT Fixture.cpp operations.spv operations.ptx large_frame.spv)
target_include_directories(backend_fixture PUBLIC ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(backend_fixture PUBLIC Catch2::Catch2WithMain Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(backend_fixture chip-opencl chip-level0)

add_executable(backend_tests MemoryTests.cpp QueueTests.cpp KernelTests.cpp)
target_link_libraries(backend_tests PRIVATE backend_fixture)
foreach(profile pocl intel level0)
  chip_profile_test(backend.conformance ${profile} $<TARGET_FILE:backend_tests>)
endforeach()
