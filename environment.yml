# The toolchain that scripts/run and scripts/test install.
name: chip
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Compiler, LLVM and SPIR-V
  - clangxx=19.1.7
  - clangdev=19.1.7
  - llvmdev=19.1.7
  - libstdcxx-devel_linux-64=13
  - libgcc-devel_linux-64=13
  - lld=19.1.7
  - compiler-rt=19.1.7
  - llvm-spirv-19
  - spirv-tools
  - spirv-headers
  # Device library inputs
  - cuda-nvvm-tools
  - cccl
  # Drivers and loaders
  - pocl-cpu=7.1
  - ocl-icd
  - opencl-headers
  - level-zero
  # Libraries
  - spdlog
  - cli11
  - xxhash
  - nlohmann_json
  # Build and test
  - cmake
  - ninja
  - ccache
  - catch2=3
  - python
