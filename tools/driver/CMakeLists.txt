execute_process(COMMAND ${CHIP_CLANG} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
find_program(CHIP_LLVM_AR llvm-ar HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_path(CHIP_CCCL_DIR cub/cub.cuh PATH_SUFFIXES cccl REQUIRED)

chip_sources(sources)
add_executable(hipcc ${sources})
target_link_libraries(hipcc PRIVATE chip_passes)
target_compile_definitions(hipcc PRIVATE CHIP_VERSION="${PROJECT_VERSION}" CHIP_CLANG="${CHIP_CLANG}"
  CHIP_CLANG_RESOURCE_DIR="${resources}" CHIP_AR="${CHIP_LLVM_AR}" CHIP_CCCL_DIR="${CHIP_CCCL_DIR}")
target_compile_options(hipcc PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(hipcc chip_bitcode chip-clang-plugin)
chip_place(hipcc bin compiler)

# Precompiled headers hold their own paths, so an installation makes its own.
file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/*)
add_custom_command(OUTPUT ${CHIP_PRIVATE_DIR}/hiprtc.pch ${CHIP_PRIVATE_DIR}/nvrtc.pch COMMAND hipcc --precompile-rtc
                   DEPENDS Frontend.cpp Rtc.cpp ${headers})
add_custom_target(chip_rtc_headers ALL DEPENDS ${CHIP_PRIVATE_DIR}/hiprtc.pch)
add_dependencies(chip chip_rtc_headers)
install(CODE [[
  if(NOT DEFINED ENV{DESTDIR} AND NOT CMAKE_INSTALL_PREFIX MATCHES "_CPack_Packages")
    execute_process(COMMAND "${CMAKE_INSTALL_PREFIX}/bin/hipcc" --precompile-rtc)
  endif()]] COMPONENT compiler)

add_subdirectory(packages)
