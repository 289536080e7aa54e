# The runtime without a driver or a compiler, so that sanitizers see all of the code that runs.
add_custom_target(runtime_tests)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(runtime_unit ${sources})
target_link_libraries(runtime_unit PRIVATE chip_core chip::xxhash Catch2::Catch2WithMain)
add_test(NAME runtime.unit COMMAND runtime_unit)
add_dependencies(runtime_tests runtime_unit)

# An installation with the real libCHIP.so and chip-build, but a simulator for a plugin and a fake for chip-jit.
set(lib ${CMAKE_CURRENT_BINARY_DIR}/prefix/lib)
add_library(simulator SHARED simulated/Simulator.cpp)
target_include_directories(simulator PUBLIC ${PROJECT_SOURCE_DIR}/src)
set_target_properties(simulator PROPERTIES OUTPUT_NAME chip-opencl LIBRARY_OUTPUT_DIRECTORY ${lib}/chip)

add_executable(fake_jit simulated/FakeJit.cpp)
target_link_libraries(fake_jit PRIVATE chip_image)
set_target_properties(fake_jit PROPERTIES OUTPUT_NAME chip-jit RUNTIME_OUTPUT_DIRECTORY ${lib}/chip)

add_custom_command(OUTPUT ${lib}/libCHIP.so DEPENDS CHIP COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:CHIP> ${lib})
add_custom_command(OUTPUT ${lib}/chip/chip-build DEPENDS chip-build
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:chip-build> ${lib}/chip)
add_library(simulated_program OBJECT simulated/Program.cpp ${lib}/libCHIP.so ${lib}/chip/chip-build)
target_include_directories(simulated_program PUBLIC ${PROJECT_SOURCE_DIR}/tests/support ${PROJECT_SOURCE_DIR}/include/cuda)
target_link_libraries(simulated_program PUBLIC CHIP simulator chip_image)
add_dependencies(simulated_program fake_jit)

set(CHIP_FAULT_STRIDE 2 CACHE STRING "The fault test tries one in this many cases")
set(arguments_faults ${CHIP_FAULT_STRIDE})
foreach(name backlog faults helper ordering trace transfers)
  add_executable(runtime_${name} simulated/${name}.cpp)
  target_link_libraries(runtime_${name} PRIVATE simulated_program)
  set_target_properties(runtime_${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                                   INSTALL_RPATH "${lib};${lib}/chip;${LLVM_LIBRARY_DIR}")
  add_test(NAME runtime.${name} COMMAND runtime_${name} ${arguments_${name}})
  set_tests_properties(runtime.${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT "CHIP_BE=opencl;CHIP_MODULE_CACHE_DIR=;CHIP_DISABLE=")
  add_dependencies(runtime_tests runtime_${name})
endforeach()
target_link_libraries(runtime_trace PRIVATE nlohmann_json::nlohmann_json)

# Most of a sanitizer's build would go into parsing the same headers.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  foreach(target chip_core CHIP)
    target_precompile_headers(${target} PRIVATE <algorithm> <condition_variable> <deque> <functional> <map> <memory> <mutex>
                              <set> <string> <variant> <vector>)
  endforeach()
endif()
