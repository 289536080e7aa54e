add_executable(chip-build main.cpp)
target_link_libraries(chip-build PRIVATE chip_core)
chip_place(chip-build lib/chip runtime)
