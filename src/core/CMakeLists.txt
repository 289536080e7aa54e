chip_sources(sources)
add_library(chip_core STATIC ${sources})
target_link_libraries(chip_core PUBLIC chip_jit_client)
set_source_files_properties(texture/Object.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)

set(kernel ${CMAKE_CURRENT_SOURCE_DIR}/TransferKernel.hip)
add_custom_command(OUTPUT ${CHIP_PRIVATE_DIR}/transfer.co DEPENDS hipcc ${kernel} ../image/TransferAbi.h VERBATIM
                   COMMAND hipcc -O2 --genco ${kernel} -o ${CHIP_PRIVATE_DIR}/transfer.co)
add_custom_target(chip_transfer_kernel ALL DEPENDS ${CHIP_PRIVATE_DIR}/transfer.co)
add_dependencies(chip chip_transfer_kernel)
install(FILES ${CHIP_PRIVATE_DIR}/transfer.co DESTINATION lib/chip COMPONENT runtime)
