find_package(OpenCL REQUIRED)
add_executable(bare-opencl api/bare_opencl.cpp)
target_link_libraries(bare-opencl PRIVATE OpenCL::OpenCL)

# It is tuned for the processor that builds it, so it is built on request.
add_executable(hand-vectorized EXCLUDE_FROM_ALL limits/hand_vectorized.cpp)
target_compile_options(hand-vectorized PRIVATE -O3 -march=native -fopenmp -Wno-psabi)
target_link_options(hand-vectorized PRIVATE -fopenmp)
set_target_properties(hand-vectorized PROPERTIES BUILD_RPATH ${LLVM_LIBRARY_DIR})

if(BUILD_TESTING)
  # At scale 0 the benchmarks only check their results.
  foreach(suite kernels api features)
    file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cu)
    set(program ${CMAKE_CURRENT_BINARY_DIR}/check-${suite})
    add_test(NAME benchmarks.${suite}.build COMMAND ${CHIP_BIN_DIR}/cucc -std=c++17 -Wall -Werror ${sources} -o ${program})
    set_tests_properties(benchmarks.${suite}.build PROPERTIES FIXTURES_SETUP benchmarks.${suite})
    foreach(profile pocl intel level0)
      chip_profile_test(benchmarks.${suite} ${profile} ${program} 0)
      set_tests_properties(benchmarks.${suite}.${profile} PROPERTIES FIXTURES_REQUIRED benchmarks.${suite})
    endforeach()
  endforeach()
endif()
