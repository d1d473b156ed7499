# shellcheck shell=bash
# Creates environments and builds, for ./run and the other scripts. Writes only to standard error.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
if [[ ${CRTR_CUDA:-0} == 0 ]]; then
  preset=pinned build_environment=build build_file=environment.yml
else
  preset=cuda build_environment=cuda build_file=environment-cuda.yml
  # The two environments have the same compiler and flags, so ccache would mix their objects up.
  export CCACHE_NAMESPACE=cuda
  # Lets a login node, which has no GPU, install what the compute nodes need.
  command -v nvidia-smi >/dev/null || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
fi
build_folder=$root/build/$preset
micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0

# Where a user wants pip to install is not meant for the environments here. A 0 also overrides pip.conf.
export PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 PIP_REQUIRE_VENV=0 PIP_REQUIRE_HASHES=0
unset PIP_TARGET PIP_PREFIX PIP_ROOT PIP_PYTHON

die() {
  echo "run: $*" >&2
  exit 2
}

# Runs a command while no other ./run in this checkout is setting up or building.
locked() {
  mkdir -p "$root/.env"
  (
    if command -v flock >/dev/null; then
      flock 9
    else
      perl -e 'open(my $lock, ">&=", 9) or die; flock($lock, 2)'
    fi
    "$@" </dev/null >&2 9>&-
  ) 9>"$root/.env/lock"
}

sha256_of() { { sha256sum || shasum -a 256; } <"$1" 2>/dev/null | cut -c 1-64; }

# Only a file with the pinned hash is ever run.
fetch_micromamba() {
  local platform hash target=$root/.env/micromamba
  case "$(uname -sm)" in
    "Linux x86_64") platform=linux-64 hash=9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b ;;
    "Linux aarch64") platform=linux-aarch64 hash=0289350c2c89f7410554041e25b444cce30df326b227e70ead3e4a1e0b316286 ;;
    "Darwin x86_64") platform=osx-64 hash=d61b4b752be3464e7162688f568327888cd826c5ec14462e44f42816660e77fd ;;
    "Darwin arm64") platform=osx-arm64 hash=aa23d0e01d6f492f43aa86720c0f4c8db91978b81f8af46a852f6c4fcf6737d5 ;;
    *) return 1 ;;
  esac
  [[ -x $target && $(sha256_of "$target") == "$hash" ]] && return
  local address=$micromamba_release/micromamba-$platform
  echo "Fetching $address" >&2
  curl -fsSL --connect-timeout 15 -o "$target.partial" "$address" 2>/dev/null ||
    wget -q -T 15 -t 1 -O "$target.partial" "$address" 2>/dev/null || return 1
  if [[ $(sha256_of "$target.partial") != "$hash" ]]; then
    rm "$target.partial"
    echo "run: that file does not have the SHA-256 hash $hash, so it was deleted." >&2
    return 1
  fi
  chmod +x "$target.partial" && mv "$target.partial" "$target"
}

package_manager() {
  local name
  for name in micromamba "${MAMBA_EXE:-mamba}" mamba "${CONDA_EXE:-conda}" conda; do
    command -v "$name" && return
  done
  fetch_micromamba || die "found no micromamba, mamba or conda, and could not download micromamba." \
    "Install one of them (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)," \
    "put it on the PATH, and run this again."
  echo "$root/.env/micromamba"
}

# An environment is current if it was made from this very file, in this very place. A worktree may link
# its .env to another's.
environment_stamp() { dirname "$(readlink -f "$root/.env")" && cat "$root/$1"; }

is_current() { [[ -f $root/.env/$1/.stamp && $(<"$root/.env/$1/.stamp") == "$(environment_stamp "$2")" ]]; }

create_environment() {
  local prefix=$root/.env/$1 file=$2 manager log=$root/.env/$1.log
  is_current "$@" && return
  manager=$(package_manager) || exit
  echo "Creating .env/$1 from $file. This happens once."
  rm -rf "$prefix"
  [[ $1 != "$build_environment" ]] || rm -rf "$build_folder" "$root/build/sanitize"
  "$manager" env create --yes --prefix "$prefix" --file "$root/$file" >"$log" 2>&1 || {
    tail -n 30 "$log"
    die "could not create the environment; the whole log is $log"
  }
  environment_stamp "$file" >"$prefix/.stamp"
}

# Usage: environment NAME FILE
environment() { locked create_environment "$@"; }

# Usage: pip_packages PYTHON FOLDER FILE  Installs what FILE lists, and nothing that those ask for.
pip_packages() {
  cmp -s "$root/$3" "$2/.stamp" && return
  rm -rf "$2"
  "$1" -m pip install --quiet --no-deps --no-compile --target "$2" -r "$root/$3" ||
    die "could not install the packages of $3"
  cp "$root/$3" "$2/.stamp"
}

build_targets() {
  create_environment "$build_environment" "$build_file"
  export PATH=$root/.env/$build_environment/bin:$PATH CCACHE_BASEDIR=$root
  # Flags from an active conda environment would point into that one.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
  local log=$root/.env/cmake.log
  if [[ ! -f $build_folder/build.ninja ]]; then
    echo "Setting up the build."
    cmake -S "$root" --preset "$preset" >"$log" 2>&1 || {
      cat "$log"
      die "CMake failed"
    }
  fi
  # Silent when there is nothing to do. A terminal gets one line that is drawn over.
  local end='\n'
  [[ -t 2 ]] && end='\033[K\r'
  NINJA_STATUS='Building crtr: %f of %t|' ninja -C "$build_folder" "$@" 2>&1 | tee "$log" |
    sed -u -n '/Re-checking globbed/d;s/^\(Building crtr: .*\)|.*/\1 steps/p' |
    while read -r step; do printf "%s$end" "$step"; done || {
    grep -v '^Building crtr: ' "$log"
    die "the build failed"
  }
  [[ ! -t 2 ]] || printf '\033[K'
}

# Usage: build TARGET...
build() { locked build_targets "$@"; }

# Usage: build_sanitized TARGET...  From then on, that is the build in $build_folder.
build_sanitized() {
  environment build environment.yml
  environment tools environment-tools.yml
  # Clang, on the standard library of the compiler that built the other libraries.
  local gcc=$root/.env/build/bin/c++
  CRTR_CLANG_FLAGS="--no-default-config --sysroot=$("$gcc" -print-sysroot)"
  CRTR_CLANG_FLAGS+=" --gcc-install-dir=$(dirname "$("$gcc" -print-libgcc-file-name)")"
  export CRTR_CLANG_FLAGS
  preset=sanitize build_environment=build build_file=environment.yml build_folder=$root/build/sanitize
  build "$@"
}
