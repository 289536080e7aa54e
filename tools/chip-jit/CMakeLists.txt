chip_sources(sources)
add_executable(chip-jit ${sources})
target_link_libraries(chip-jit PRIVATE chip_passes CLI11::CLI11)
target_compile_options(chip-jit PRIVATE $<$<CONFIG:Release>:-O1>)
chip_place(chip-jit lib/chip runtime)

find_file(CHIP_LIBDEVICE libdevice.10.bc HINTS ${LLVM_INSTALL_PREFIX}/nvvm/libdevice ENV CUDA_HOME
          PATH_SUFFIXES nvvm/libdevice DOC "NVIDIA's math library, which kernels need on its GPUs")
if(CHIP_LIBDEVICE)
  file(COPY_FILE ${CHIP_LIBDEVICE} ${CHIP_PRIVATE_DIR}/libdevice.bc ONLY_IF_DIFFERENT)
  install(FILES ${CHIP_PRIVATE_DIR}/libdevice.bc DESTINATION lib/chip COMPONENT runtime)
else()
  message(WARNING "No libdevice.10.bc: kernels that call math functions will not run on NVIDIA GPUs")
endif()
