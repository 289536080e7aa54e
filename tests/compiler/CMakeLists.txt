# The compilers as people and build systems use them. Each script is the RUN lines of a file: see ../passes/run.
file(GLOB scripts CONFIGURE_DEPENDS *.test)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  chip_profile_test(compiler.${name} intel ${PROJECT_SOURCE_DIR}/tests/passes/run ${script})
  chip_use_tools(compiler.${name}.intel)
endforeach()

file(GLOB programs CONFIGURE_DEPENDS *.cu *.hip)
chip_program_tests(SOURCES ${programs} PROFILES intel)

# The scripts compile these. The target is never built: it gives editors and linters their flags.
add_library(compiler_test_inputs OBJECT EXCLUDE_FROM_ALL fixtures/load.cpp project/caller.cpp project/copy.cpp)
target_include_directories(compiler_test_inputs SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include)
