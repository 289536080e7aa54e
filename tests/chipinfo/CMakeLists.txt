# chipinfo_test(NAME DEVICE PATTERN [VARIABLE=VALUE...]): what chipinfo prints on that test device must match PATTERN.
function(chipinfo_test name device pattern)
  add_test(NAME chipinfo.${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/on ${device} env ${ARGN} $<TARGET_FILE:chipinfo>)
  set_tests_properties(chipinfo.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${pattern}
    FAIL_REGULAR_EXPRESSION "was misused" ENVIRONMENT "CHIP_DISABLE=;CHIP_BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

chipinfo_test(default pocl "Portable Computing Language.*unified shared memory.*block mode.*-bit vectors")
chipinfo_test(no_usm pocl "fine-grain SVM" CHIP_DISABLE=usm)
chipinfo_test(no_fine_svm pocl "coarse-grain SVM" CHIP_DISABLE=usm,fine-svm)
chipinfo_test(no_svm pocl "buffers with device addresses" CHIP_DISABLE=usm,svm)
chipinfo_test(no_memory intel-cpu "no kind of memory that CHIP_DISABLE allows" CHIP_DISABLE=usm,svm)
chipinfo_test(limited intel-cpu "thread mode.*double +emulated" CHIP_DISABLE=block-mode,fp64)
chipinfo_test(unwritable_home pocl "Device 0" XDG_CACHE_HOME= HOME=/dev/null)
chipinfo_test(missing_driver pocl "Device 0.*Skipped.*libabsent.so: cannot open" OCL_ICD_FILENAMES=libabsent.so)

chipinfo_test(level0 level0 "Type +GPU.*thread mode.*Warps +native.*recorded by the driver")
chipinfo_test(no_command_buffers level0 "submitted command by command" CHIP_DISABLE=command-buffers)
chipinfo_test(level0_keeps_usm level0 "Device 0.*unified shared memory" CHIP_DISABLE=usm)
chipinfo_test(gpus_first level0 "Device 0: Level Zero.*Device 1: .*Type +CPU" CHIP_BE=)
chipinfo_test(several_drivers level0 "Device 3: Level Zero[^:]*Platform +1" ZE_TEST_DRIVERS=2 ZE_TEST_DEVICES=2)
chipinfo_test(old_level0 level0 "implements Level Zero 1.1, and 1.2 is needed" ZE_TEST_API_MINOR=1)
chipinfo_test(level0_absent pocl "Device 0.*Skipped.*found no driver" CHIP_BE= ZE_ENABLE_ALT_DRIVERS=libabsent.so)
chipinfo_test(level0_required pocl "CHIP_BE=level0.*found no driver" CHIP_BE=level0 ZE_ENABLE_ALT_DRIVERS=libabsent.so)
