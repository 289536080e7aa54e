# Random kernels, checked against a model of CUDA's threads. docs/execution.md says how to run more of them.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB modules CONFIGURE_DEPENDS *.py)
set(program ${CMAKE_CURRENT_BINARY_DIR}/kernels.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${program} --count 36
                COMMAND_ERROR_IS_FATAL ANY)
configure_file(harness.h harness.h COPYONLY)
chip_program_tests(SOURCES ${program} PROFILES intel scheduler level0 emulated)
