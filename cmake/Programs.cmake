# Self-checking HIP and CUDA programs as tests. A fixture compiles each one with our own compilers, and one test per
# profile runs it.

# A profile is a test device, then what CHIP_DISABLE takes away from it.
set(CHIP_PROFILE_pocl pocl)
set(CHIP_PROFILE_intel intel-cpu)
set(CHIP_PROFILE_level0 level0)
set(CHIP_PROFILE_scheduler intel-cpu vectorizer)
set(CHIP_PROFILE_threads intel-cpu block-mode)
set(CHIP_PROFILE_emulated pocl block-mode,subgroups)
set(CHIP_PROFILE_addresses pocl usm,svm)
set(CHIP_PROFILE_limited intel-cpu block-mode,subgroups,fp64,fp16,float-atomics,generic-address-space,usm,fine-svm)

# One feature less at a time. Programs take turns with these.
set(CHIP_ROTATION "")
foreach(feature specialization fp64 fp16 float-atomics generic-address-space usm fine-svm command-buffers subgroups)
  set(CHIP_PROFILE_no-${feature} intel-cpu ${feature})
  list(APPEND CHIP_ROTATION no-${feature})
endforeach()
set(CHIP_PROFILE_no-subgroups level0 subgroups)

# chip_profile_test(NAME PROFILE COMMAND...): adds the test NAME.PROFILE.
function(chip_profile_test name profile)
  set(disabled ${CHIP_PROFILE_${profile}})
  list(POP_FRONT disabled device)
  add_test(NAME ${name}.${profile} COMMAND ${PROJECT_SOURCE_DIR}/scripts/on ${device} ${ARGN})
  set_tests_properties(${name}.${profile} PROPERTIES TIMEOUT 600 LABELS ${profile} ENVIRONMENT
    "CHIP_DISABLE=${disabled};CHIP_MODULE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache;CHIP_BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

# chip_program_tests(SOURCES file... PROFILES profile...): .cu goes through cucc and .hip through hipcc.
# A line "// FLAGS: ..." in a source adds compiler flags, and "// PROFILES: ..." replaces the profiles.
# With ROTATE, each program also runs under the next profile of the rotation.
function(chip_program_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "ROTATE" "" "SOURCES;PROFILES")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME group)
  foreach(source ${arg_SOURCES})
    cmake_path(GET source STEM stem)
    set(name ${group}.${stem})
    set(compiler cucc)
    if(source MATCHES "\\.hip$")
      set(compiler hipcc)
    endif()
    set(FLAGS "")
    set(PROFILES ${arg_PROFILES})
    file(STRINGS ${source} directives REGEX "^// (FLAGS|PROFILES): ")
    foreach(directive ${directives})
      string(REGEX MATCH "^// ([A-Z]+): (.*)" directive ${directive})
      separate_arguments(${CMAKE_MATCH_1} UNIX_COMMAND ${CMAKE_MATCH_2})
    endforeach()
    if(arg_ROTATE)
      list(POP_FRONT CHIP_ROTATION turn)
      list(APPEND CHIP_ROTATION ${turn})
      list(APPEND PROFILES ${turn})
    endif()
    file(STRINGS ${source} doubles REGEX "(^|[^A-Za-z_])double")

    set(program ${CMAKE_CURRENT_BINARY_DIR}/${stem})
    add_test(NAME ${name}.build COMMAND ${CHIP_BIN_DIR}/${compiler} -std=c++17 -Wall -Wextra -Werror
             -I${PROJECT_SOURCE_DIR}/tests/support ${source} -o ${program} ${FLAGS})
    set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name})
    foreach(profile ${PROFILES})
      chip_profile_test(${name} ${profile} ${program})
      set_tests_properties(${name}.${profile} PROPERTIES FIXTURES_REQUIRED ${name})
      if(doubles)
        set_property(TEST ${name}.${profile} APPEND PROPERTY LABELS doubles)
      endif()
    endforeach()
  endforeach()
endfunction()
