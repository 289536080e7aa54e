# What lets build systems take the prefix for a ROCm or CUDA installation.

# compiler_link(PATH TARGET): a symbolic link at PATH below the prefix.
function(compiler_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${path} SYMBOLIC)
  if(NOT folder)
    set(folder .)
  endif()
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder} COMPONENT compiler)
endfunction()

# compiler_file(FOLDER NAME): makes FOLDER/NAME below the prefix from NAME.in.
function(compiler_file folder name)
  configure_file(${name}.in ${PROJECT_BINARY_DIR}/${folder}/${name} @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${folder}/${name} DESTINATION ${folder} COMPONENT compiler)
endfunction()

foreach(name cucc nvcc hipconfig)
  compiler_link(bin/${name} hipcc)
endforeach()
# CMake's HIP language looks for this name, and refuses one with "hipcc" in it.
compiler_link(lib/chip/bin/clang++ ../../../bin/hipcc)

# Makefiles name $(CUDA_HOME)/include and $(CUDA_HOME)/lib64.
compiler_link(lib64 lib)
file(GLOB cuda_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include/cuda ${PROJECT_SOURCE_DIR}/include/cuda/*)
foreach(header ${cuda_headers})
  compiler_link(include/${header} cuda/${header})
endforeach()
compiler_link(include/cccl ${CHIP_CCCL_DIR})

find_library(CHIP_OPENMP omp HINTS ${LLVM_LIBRARY_DIR})
if(CHIP_OPENMP)
  compiler_link(lib/libomp.so ${CHIP_OPENMP})
endif()

if(EXISTS ${CHIP_LIB_DIR}/libstdc++.so.6)
  install(FILES ${CHIP_LIB_DIR}/libstdc++.so.6 DESTINATION lib COMPONENT compiler)
  compiler_link(lib/libstdc++.so libstdc++.so.6)
endif()

# The runtime's symbols without its needs, which a linker would look up in the system's older libstdc++.
find_program(CHIP_LLVM_IFS llvm-ifs HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(stub ${CHIP_LIB_DIR}/libchip-stub.so)
add_custom_command(OUTPUT ${stub} DEPENDS CHIP VERBATIM
  COMMAND ${CHIP_LLVM_IFS} $<TARGET_FILE:CHIP> --strip-undefined --strip-needed --output-elf=${stub})
add_custom_target(chip_stub ALL DEPENDS ${stub})
add_dependencies(chip chip_stub)
install(FILES ${stub} DESTINATION lib COMPONENT compiler)
compiler_file(lib libchip-runtime.so)
foreach(name amdhip64 hiprtc roctx64 cuda cudart cudart_static cudadevrt nvrtc nvToolsExt nvidia-ml)
  compiler_link(lib/lib${name}.so libchip-runtime.so)
endforeach()

file(STRINGS ${PROJECT_SOURCE_DIR}/include/hip/hip_version.h version REGEX "^#define HIP_VERSION_")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . hip_version)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${CHIP_LIB_DIR}/cmake/hip/hip-config-version.cmake VERSION ${hip_version}
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${CHIP_LIB_DIR}/cmake/hip/hip-config-version.cmake DESTINATION lib/cmake/hip COMPONENT compiler)
foreach(package hip hip-lang hiprtc)
  compiler_file(lib/cmake/${package} ${package}-config.cmake)
endforeach()
compiler_file(lib/pkgconfig hip.pc)
foreach(name chip cuda cudart)
  compiler_link(lib/pkgconfig/${name}.pc hip.pc)
endforeach()
