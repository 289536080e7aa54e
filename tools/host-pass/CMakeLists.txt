add_library(chip-host-pass MODULE RegisterEarly.cpp)
target_link_libraries(chip-host-pass PRIVATE chip::llvm)
chip_place(chip-host-pass lib/chip compiler)
