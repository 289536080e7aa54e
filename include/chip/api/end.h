// Undoes begin.h.
#undef CHIP_PICK
#undef CHIP_
#undef CHIP_VOID
#undef CHIP_CONSTANT
#undef CHIP_DEFAULT
