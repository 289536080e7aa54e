# The math and soft-double libraries are plain C++, so the host can check them on far more values than a device.
file(GLOB libraries CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bitcode/math/*.cpp ${PROJECT_SOURCE_DIR}/bitcode/softfp/*.cpp)
chip_sources(sources)
add_executable(math-tests ${sources} ${libraries})
target_include_directories(math-tests PRIVATE ${PROJECT_SOURCE_DIR}/bitcode ${PROJECT_SOURCE_DIR}/include
                                              ${PROJECT_SOURCE_DIR}/src)
target_compile_options(math-tests PRIVATE -ffp-contract=off)
set_source_files_properties(Arithmetic.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)
target_link_libraries(math-tests PRIVATE Catch2::Catch2WithMain)
add_test(NAME math COMMAND math-tests)
set_tests_properties(math PROPERTIES LABELS doubles)
