#!/usr/bin/env bash
# installed_conformance.sh BUILD [CMAKE_FLAG...] installs BUILD, moves it, and checks xtensor with it.
set -euo pipefail

example=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../examples/xtensor" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for component in engine conformance; do
  cmake --install "$1" --component $component --prefix "$work/installed" >/dev/null
done
shift
mv "$work/installed" "$work/moved"
cp -r "$example" "$work/xtensor"
cd "$work/xtensor"
cmake -S . -B build -Dstridecheck_ROOT="$work/moved" "$@"
cmake --build build

build/xtensor_conformance | tee passed.txt
grep -qF '[       OK ] Xtensor.views' passed.txt
grep -qF '[  SKIPPED ] Xtensor.linalg' passed.txt

echo "With no known findings, a test must fail and show its programs."
head -n 1 "$example/known.txt" >known.txt
if build/xtensor_conformance --gtest_filter=Xtensor.elementwise >failed.txt; then exit 1; fi
grep -qF 't1 = t0.round()' failed.txt

echo "Updating must write the example's findings again."
build/xtensor_conformance --update-known >/dev/null
diff <(grep '^id:' known.txt) <(grep '^id:' "$example/known.txt")
