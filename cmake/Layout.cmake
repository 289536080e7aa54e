# The build folder is laid out like an install prefix, and every part finds the others by relative path:
#   bin/                  hipcc, cucc, nvcc, hipconfig, chipinfo
#   include/              the public headers
#   lib/                  libCHIP.so
#   lib/chip/             backend plugins, chip-jit, chip-build and the bitcode libraries
set(CHIP_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(CHIP_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(CHIP_PRIVATE_DIR ${CHIP_LIB_DIR}/chip)
file(MAKE_DIRECTORY ${CHIP_BIN_DIR} ${CHIP_PRIVATE_DIR})
if(IS_SYMLINK ${PROJECT_BINARY_DIR}/include)
  file(REMOVE ${PROJECT_BINARY_DIR}/include)
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*)
foreach(entry ${entries})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${entry} ${PROJECT_BINARY_DIR}/${entry} SYMBOLIC)
endforeach()
install(DIRECTORY include/ DESTINATION include COMPONENT compiler)

# The toolchain's drivers need its libstdc++, which may be newer than the system's. With it beside libCHIP.so,
# the search path that finds the one finds the other.
if(EXISTS ${LLVM_LIBRARY_DIR}/libstdc++.so.6)
  file(CREATE_LINK ${LLVM_LIBRARY_DIR}/libstdc++.so.6 ${CHIP_LIB_DIR}/libstdc++.so.6 SYMBOLIC)
endif()

# Everything that is installed, without the tests.
add_custom_target(chip)

# chip_place(TARGET bin|lib|lib/chip runtime|compiler): builds TARGET into that folder and installs it there.
function(chip_place target folder component)
  file(RELATIVE_PATH to_lib ${PROJECT_BINARY_DIR}/${folder} ${CHIP_LIB_DIR})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    INSTALL_RPATH "$ORIGIN/${to_lib};${LLVM_LIBRARY_DIR}"
    BUILD_WITH_INSTALL_RPATH ON)
  add_dependencies(chip ${target})
  install(TARGETS ${target} DESTINATION ${folder} COMPONENT ${component})
endfunction()

# chip_sources(VARIABLE): every C++ source in and below the current folder.
function(chip_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
