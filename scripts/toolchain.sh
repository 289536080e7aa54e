# shellcheck shell=bash
# Sourced by the other scripts: installs conda environments and builds the project.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Outside the checkout, because an installed CHIP keeps using Clang and PoCL from here.
environments=${CHIP_TOOLCHAIN_DIR:-${XDG_DATA_HOME:-$HOME/.local/share}/chip}
toolchain=$environments/toolchain

# install_environment PREFIX FILE: does nothing if PREFIX was made from this very FILE.
install_environment() {
  local prefix=$1 file=$2 manager
  cmp -s "$file" "$prefix/environment.yml" && return
  manager=$(type -P micromamba mamba conda | head -n 1) || true
  manager=${manager:-${MAMBA_EXE:-${CONDA_EXE:-}}}
  if [[ -z $manager ]]; then
    echo "CHIP installs its toolchain with micromamba, mamba or conda, and none of them is on PATH." >&2
    echo "Install one, or build with CMake against your own LLVM (docs/getting-started.md)." >&2
    exit 1
  fi
  mkdir -p "$environments"
  (
    flock 9
    cmp -s "$file" "$prefix/environment.yml" && exit
    echo "Installing $(basename "$prefix") into $prefix" >&2
    rm -rf "$prefix"
    "$manager" env create --yes --quiet --prefix "$prefix" --file "$file" >&2 || exit
    cp "$file" "$prefix/environment.yml"
  ) 9>"$prefix.lock"
}

# configure [FOLDER [CMAKE_OPTION...]]
configure() {
  local folder=${1:-$root/build}
  install_environment "$toolchain" "$root/environment.yml"
  export PATH=$toolchain/bin:$PATH
  [[ -f $folder/build.ninja ]] && return
  cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$toolchain" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DCMAKE_C_COMPILER="$toolchain/bin/clang" -DCMAKE_CXX_COMPILER="$toolchain/bin/clang++" \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$toolchain/bin/ccache;base_dir=$root" -DCMAKE_LINKER_TYPE=LLD "${@:2}" >&2
}

# build TARGET...
build() {
  configure "$root/build"
  ninja -C "$root/build" -j "$(nproc)" "$@" >&2
}
