execute_process(COMMAND ${CHIP_CLANG} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
find_program(CHIP_LLVM_AR llvm-ar HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_path(CHIP_CCCL_DIR cub/cub.cuh PATH_SUFFIXES cccl REQUIRED)
find_library(CHIP_OPENMP omp HINTS ${LLVM_LIBRARY_DIR})

chip_sources(sources)
add_executable(hipcc ${sources})
target_link_libraries(hipcc PRIVATE chip_passes)
target_compile_definitions(hipcc PRIVATE CHIP_VERSION="${PROJECT_VERSION}" CHIP_CLANG="${CHIP_CLANG}"
  CHIP_CLANG_RESOURCE_DIR="${resources}" CHIP_AR="${CHIP_LLVM_AR}" CHIP_CCCL_DIR="${CHIP_CCCL_DIR}")
target_compile_options(hipcc PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(hipcc chip_bitcode)
chip_place(hipcc bin compiler)

# compiler_link(PATH TARGET): a symbolic link at PATH below the prefix.
function(compiler_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${path} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder} COMPONENT compiler)
endfunction()

foreach(name cucc nvcc hipconfig)
  compiler_link(bin/${name} hipcc)
endforeach()
# CMake's HIP language looks for this name, and refuses one with "hipcc" in it.
compiler_link(lib/chip/bin/clang++ ../../../bin/hipcc)
if(CHIP_OPENMP)
  compiler_link(lib/libomp.so ${CHIP_OPENMP})
endif()

# The vendors' library names are linker scripts. They bring the libstdc++ that libCHIP.so runs with, so that any linker
# can resolve its needs.
set(runtime libCHIP.so)
if(EXISTS ${CHIP_LIB_DIR}/libstdc++.so.6)
  string(APPEND runtime " libstdc++.so.6")
endif()
file(CONFIGURE OUTPUT ${CHIP_LIB_DIR}/libchip-runtime.so CONTENT "INPUT(${runtime})\n")
install(FILES ${CHIP_LIB_DIR}/libchip-runtime.so DESTINATION lib COMPONENT compiler)
foreach(name amdhip64 hiprtc roctx64 cuda cudart cudart_static cudadevrt nvrtc nvToolsExt)
  compiler_link(lib/lib${name}.so libchip-runtime.so)
endforeach()
