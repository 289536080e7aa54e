# What device code computes, in every way of running it.
file(GLOB programs CONFIGURE_DEPENDS *.cu *.hip)
chip_program_tests(ROTATE SOURCES ${programs} PROFILES pocl intel level0 scheduler threads emulated limited)
