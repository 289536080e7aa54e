# What the host API does, on every backend and memory strategy.
file(GLOB programs CONFIGURE_DEPENDS *.cu *.hip)
chip_program_tests(SOURCES ${programs} PROFILES pocl intel level0 limited)
