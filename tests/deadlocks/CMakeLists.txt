# Kernels that may hang a GPU.
file(GLOB programs CONFIGURE_DEPENDS *.cu)
chip_program_tests(SOURCES ${programs} PROFILES scheduler)
