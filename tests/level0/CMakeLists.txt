# The driver that `scripts/on level0` gives to the loader. It is never unloaded, because its threads never end.
file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(ze_test_driver MODULE ${sources})
target_include_directories(ze_test_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(ze_test_driver SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(ze_test_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(ze_test_driver PRIVATE LINKER:-z,nodelete)
set_target_properties(ze_test_driver PROPERTIES BUILD_RPATH ${CHIP_PRIVATE_DIR} LINK_DEPENDS $<TARGET_FILE:chip-opencl>)
add_dependencies(ze_test_driver chip-opencl chip-level0)

add_executable(level0_tests PluginTests.cpp)
target_link_libraries(level0_tests PRIVATE backend_fixture)
set_target_properties(level0_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/backend)
chip_profile_test(level0.plugin level0 $<TARGET_FILE:level0_tests> ~[clock])
chip_profile_test(level0.clock level0 env ZE_TEST_TIMESTAMP_BITS=24 $<TARGET_FILE:level0_tests> [clock])

set(conformance $<TARGET_FILE:backend_tests>)
chip_profile_test(level0.old_driver level0 env ZE_TEST_API_MINOR=3 ${conformance})
# Under the validation layer, threads take turns. Without it, the driver sees calls that overlap.
chip_profile_test(level0.several_devices level0 env ZE_ENABLE_VALIDATION_LAYER=0 ZE_TEST_DRIVERS=2 ZE_TEST_DEVICES=2
                  ${conformance})

set(plugin ${PROJECT_SOURCE_DIR}/src/backend/Level0)
add_executable(level0_misuse misuse.cpp ${plugin}/Api.cpp ${plugin}/Validation.cpp)
target_link_libraries(level0_misuse PRIVATE chip_backend_common)
set_target_properties(level0_misuse PROPERTIES BUILD_RPATH ${LLVM_LIBRARY_DIR})

function(misuse_test mistake pattern)
  chip_profile_test(level0.catches_${mistake} level0 $<TARGET_FILE:level0_misuse> ${mistake})
  set_tests_properties(level0.catches_${mistake}.level0 PROPERTIES PASS_REGULAR_EXPRESSION ${pattern})
endfunction()
misuse_test(leak "was misused.*zeContextCreate.*LEAK")
misuse_test(cycle "was misused.*event deadlock")
misuse_test(order "ran out of order")
misuse_test(touch "the host faulted")
misuse_test(overrun "was misused.*must lie within its allocation")
misuse_test(pattern "was misused.*within the group's limit")
misuse_test(early_free "was misused.*zeMemFree: the device still refers")
misuse_test(early_reset "was misused.*zeEventHostReset: the device still refers")

chip_program_tests(SOURCES ${PROJECT_SOURCE_DIR}/benchmarks/level0_calls.cu PROFILES level0)

add_test(NAME level0.ocloc COMMAND ${PROJECT_SOURCE_DIR}/benchmarks/intel_gpu --build ${PROJECT_BINARY_DIR})
set_tests_properties(level0.ocloc PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2 TIMEOUT 600)
