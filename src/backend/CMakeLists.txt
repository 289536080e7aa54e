# chip_plugin(NAME FOLDER): lib/chip/libchip-NAME.so from the sources in FOLDER.
function(chip_plugin name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(chip-${name} MODULE ${sources})
  target_link_libraries(chip-${name} PRIVATE chip_backend_common)
  target_link_options(chip-${name} PRIVATE LINKER:--no-undefined)
  chip_place(chip-${name} lib/chip runtime)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp)
add_library(chip_backend_common STATIC ${sources} ../support/OlderLibstdcxx.cpp)
target_include_directories(chip_backend_common PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(chip_backend_common PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

find_package(OpenCL REQUIRED GLOBAL)
cmake_path(GET OpenCL_LIBRARY PARENT_PATH loader_folder)
cmake_path(SET bundled_drivers NORMALIZE ${loader_folder}/../etc/OpenCL/vendors)
chip_plugin(opencl OpenCL)
target_link_libraries(chip-opencl PRIVATE OpenCL::OpenCL)
target_compile_definitions(chip-opencl PRIVATE CHIP_BUNDLED_DRIVERS="${bundled_drivers}")

chip_plugin(level0 Level0)
