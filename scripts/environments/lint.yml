# From version 22 on, clang-tidy skips system headers, which halves its time on the LLVM passes.
name: chip-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clang-format=22
  - ruff
  - mypy
  - shellcheck
