# What the host API does, on every backend and memory strategy.
file(GLOB programs CONFIGURE_DEPENDS *.cu *.hip)
chip_program_tests(SOURCES ${programs} PROFILES pocl intel level0 limited)

add_subdirectory(host)
add_test(NAME api.coverage COMMAND ${PROJECT_SOURCE_DIR}/scripts/api-coverage --check)
