# Each folder is one library, lib/chip/FOLDER.bc, of plain C++ compiled to the flat form of docs/architecture.md.
# It is only tidied, not optimised, so that no target's preferences are built in. Its parameters may be undefined:
# lanes pass uninitialised values to shuffles.
set(flags --target=nvptx64-nvidia-cuda -march=sm_70 -std=c++20 -O2 -Xclang -disable-llvm-passes -ffreestanding
    -nostdlibinc -fno-exceptions -fno-rtti -fconvergent-functions -fno-math-errno -ffp-contract=off -fno-strict-aliasing -Wall -Wextra
    -Xclang -no-enable-noundef-analysis $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror>
    -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -I${CMAKE_CURRENT_SOURCE_DIR})
find_program(CHIP_OPT opt HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
set(libraries "")
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH library)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${library})
  add_custom_command(OUTPUT ${source}.bc DEPENDS ${source} DEPFILE ${source}.d COMMAND_EXPAND_LISTS
    COMMAND ${CHIP_CLANG} ${flags} -MD -MF ${source}.d -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${source}.bc)
  list(APPEND libraries ${library})
  list(APPEND parts_${library} ${source}.bc)
endforeach()

list(REMOVE_DUPLICATES libraries)
set(outputs "")
foreach(library ${libraries})
  set(output ${CHIP_PRIVATE_DIR}/${library}.bc)
  add_custom_command(OUTPUT ${output} DEPENDS ${parts_${library}} VERBATIM
    COMMAND ${CHIP_LLVM_LINK} ${parts_${library}} -o ${library}.linked.bc
    COMMAND ${CHIP_OPT} "-passes=always-inline,function(sroa,early-cse,simplifycfg),globaldce" ${library}.linked.bc -o ${output})
  list(APPEND outputs ${output})
endforeach()
add_custom_target(chip_bitcode ALL DEPENDS ${outputs})
install(FILES ${outputs} DESTINATION lib/chip COMPONENT runtime)
add_dependencies(chip chip_bitcode)
