#!/usr/bin/env bash
# Builds the libFuzzer targets with clang, and runs them one after another. ./dev fuzz calls this.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: ./dev fuzz [script | replies | tensor_file] [flags]    (all three by default)

Each target runs for 10 minutes. Flags go to libFuzzer, such as -max_total_time=60, or
-seed=1 -runs=100000. Inputs that reach new code are kept in build/fuzz/corpus for the next run.
One that fails is written to build/fuzz/found: once its fault is fixed, copy it to
tests/fuzz/inputs/TARGET, where ./dev test replays it. Name it bad-... if it is to be refused.
TEXT
}

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
out=build/fuzz
declare -A sources=(
  [script]="oracle/script oracle/program/table oracle/program/value.hpp"
  [replies]="oracle/backends/subprocess_replies.cpp oracle/program/value.hpp"
  [tensor_file]="engine/io"
)

targets=(script replies tensor_file)
if [[ ${1:-} == --help || ${1:-} == -h ]]; then
  usage
  exit
elif [[ $# -gt 0 && $1 != -* ]]; then
  [ -n "${sources[$1]:-}" ] || { usage >&2; exit 2; }
  targets=("$1")
  shift
fi

[ -f $out/build.ninja ] ||
  cmake --preset dev -B $out -DCMAKE_CXX_COMPILER="$PWD/.conda/bin/clang++" -DSTRIDED_FUZZ=ON \
    -DSTRIDED_WITH_OPENMP=OFF -DSTRIDED_WITH_CBLAS=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF >&2
cmake --build $out --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  --target "${targets[@]/#/fuzz_}" >&2

for target in "${targets[@]}"; do
  mkdir -p "$out/corpus/$target" $out/found
  seeds=("tests/fuzz/inputs/$target")
  [ "$target" != script ] || seeds+=(tests/corpus)
  # The words that a parser knows are the string literals in its sources.
  # shellcheck disable=SC2086
  grep -rohE '"[[:alnum:]_.<>=*/+-]{2,40}"' ${sources[$target]} | sort -u >"$out/$target.dict"
  "$out/bin/fuzz_$target" -dict="$out/$target.dict" -artifact_prefix="$out/found/$target-" \
    -max_total_time=600 -max_len=8192 -timeout=60 -rss_limit_mb=6144 -print_final_stats=1 "$@" \
    "$out/corpus/$target" "${seeds[@]}"
done
