# Intel's CPU runtime is proprietary, so only tests and benchmarks install it.
name: chip-intel-cpu
channels:
  - conda-forge
  - nodefaults
dependencies:
  - intel-opencl-rt=2025.3
