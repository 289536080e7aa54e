find_package(Catch2 3 REQUIRED CONFIG)
add_compile_options(-O0)

add_custom_target(check_doubles COMMAND ${CMAKE_CTEST_COMMAND} -L doubles --output-on-failure
                  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
