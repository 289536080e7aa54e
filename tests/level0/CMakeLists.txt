# The driver that `scripts/on level0` gives to the loader. It is never unloaded, because its threads never end.
file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(ze_test_driver MODULE ${sources})
target_include_directories(ze_test_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(ze_test_driver SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(ze_test_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(ze_test_driver PRIVATE LINKER:-z,nodelete)
set_target_properties(ze_test_driver PROPERTIES BUILD_RPATH ${CHIP_PRIVATE_DIR})
add_dependencies(ze_test_driver chip-opencl chip-level0)
