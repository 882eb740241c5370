#!/usr/bin/env bash
# Installs the last commit by each route, in empty folders outside the checkout, and uses it.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: tests/install/prove_routes.sh [ROUTE...]    (all four by default)

  find_package   the library, shared, with every option: install, then find_package
  fetch_content  the library, static, with no option: FetchContent from a git URL
  clone          the checker: git clone, build, cmake --install, delete the clone
  conda          both: build recipe/ with rattler-build, and install the packages

It needs git, cmake, ninja, micromamba and, for conda, rattler-build. It uses ccache if it can.
CXX chooses the compiler of the first two routes. TOOLCHAIN names an environment made from
environment.yml, for clone to use rather than make one.
TEXT
}

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
url=file://$(git -C "$here" rev-parse --show-toplevel)
commit=$(git -C "$here" rev-parse HEAD)

clone_source() {
  git clone --quiet --no-checkout "$url" source
  git -C source checkout --quiet "$commit"
}

# make_environment FOLDER PACKAGE...
make_environment() {
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$PWD/$1" "${@:2}"
}

# make_libraries PACKAGE... installs only these, at the versions that environment.yml pins.
make_libraries() {
  local pinned
  mapfile -t pinned < <(for name; do grep -oP "(?<=- )$name=.*" "$here/../../environment.yml"; done)
  make_environment libraries "${pinned[@]}"
}

# Warnings fail a route only at its end, so that one run shows both them and whether it works.
build() { cmake --build build -- -k 0 | tee build.log; }
require_no_warnings() { ! grep 'warning:' build.log; }

measure_engine() {
  local library=$1 bytes TIMEFORMAT='compiling a file that includes the header: %U s user, %S s system'
  strip -o stripped.so "$library"
  bytes=$(stat -c %s stripped.so)
  echo "the stripped engine: $bytes bytes"
  [ "$bytes" -lt 10000000 ]
  time "${CXX:-c++}" -std=c++20 -O2 -Iinstalled/include -isystem libraries/include \
    -c consumer/transpose.cpp -o transpose.o
}

# use_checker PREFIX runs the installed program with nothing from this shell's environment.
use_checker() {
  local prefix=$1 python=$2
  local adapter=$prefix/share/stridecheck/adapters/pytorch_adapter.py
  mkdir empty
  cd empty
  env -i PATH=/usr/bin:/bin "$prefix/bin/stridecheck" check --seed 1 --programs 200
  for report in report.json report.html junit.xml summary.md; do
    test -s "stridecheck-report/$report"
  done
  env -i PATH=/usr/bin:/bin "$prefix/bin/stridecheck" check --seed 1 --programs 20 --jobs 1 \
    --subject-cmd "$python $adapter"
}

route_find_package() {
  make_libraries fmt libhwy libzip nlohmann_json openblas
  clone_source
  cmake -S source -B build -DSTRIDED_ENGINE_ONLY=ON -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_PREFIX_PATH="$PWD/libraries" -DCMAKE_INSTALL_LIBDIR=lib
  build
  cmake --install build --prefix installed >/dev/null
  rm -rf source build
  "$here/consume.sh" consumer -DCMAKE_PREFIX_PATH="$PWD/installed;$PWD/libraries"
  measure_engine installed/lib/libstrided.so
  require_no_warnings
}

route_fetch_content() {
  make_libraries fmt libhwy
  cp -r "$here/fetching" parent
  cmake -S parent -B build -DSTRIDED_URL="$url" -DSTRIDED_COMMIT="$commit" \
    -DSTRIDED_WITH_OPENMP=OFF -DSTRIDED_WITH_CBLAS=OFF -DSTRIDED_WITH_IO=OFF \
    -DCMAKE_PREFIX_PATH="$PWD/libraries"
  build
  diff <(build/transpose) - <<<'tensor([1., 4., 2., 5., 3., 6.])'
  require_no_warnings
}

route_clone() {
  local toolchain=${TOOLCHAIN:-$PWD/toolchain}
  clone_source
  [ -n "${TOOLCHAIN:-}" ] ||
    micromamba env create --yes --quiet --prefix "$toolchain" --file source/environment.yml
  ln -s "$toolchain" source/.conda
  (
    PATH=$toolchain/bin:$PATH
    cmake -S source --preset dev -DSTRIDED_BUILD_TESTS=OFF
    cmake --build source/build
    cmake --install source/build --prefix installed >/dev/null
  )
  rm -rf source
  use_checker "$PWD/installed" "$toolchain/bin/python"
}

route_conda() {
  clone_source
  rattler-build build --recipe source/recipe --channel conda-forge --output-dir packages \
    --no-build-id --env-isolation none --package-format conda:1
  rm -rf source
  make_environment library --channel "$PWD/packages" strided gxx=15
  test ! -e library/lib/libtorch.so
  "$here/consume.sh" consumer -DCMAKE_PREFIX_PATH="$PWD/library" \
    -DCMAKE_CXX_COMPILER="$PWD/library/bin/g++"
  make_environment checker --channel "$PWD/packages" stridecheck 'pytorch=*=cpu*' numpy
  use_checker "$PWD/checker" "$PWD/checker/bin/python"
}

[ $# -gt 0 ] || set -- find_package fetch_content clone conda
for route; do
  declare -F "route_$route" >/dev/null || { usage >&2; exit 2; }
done

export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
if ccache=$(command -v ccache); then
  export CMAKE_CXX_COMPILER_LAUNCHER=$ccache
fi
for route; do
  (
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    # Paths relative to the folder let a later run find this one's objects in the cache.
    export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$work} CCACHE_NOHASHDIR=1
    cd "$work"
    "route_$route"
  )
  echo "proved: $route"
done
