# Kernels that would hang a GPU.
chip_program_tests(SOURCES reports.cu PROFILES scheduler)
