# Each file in a folder here is one test: see ./run.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cu */*.hip */*.ll */*.test)
foreach(source ${sources})
  string(REGEX REPLACE "(.*)/([^.]*).*" "passes.\\1.\\2" name ${source})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 LABELS passes)
  chip_use_tools(${name})
endforeach()
