#!/usr/bin/env bash
# installed_package.sh BUILD [CMAKE_FLAG...] installs the engine of BUILD, moves it, and uses it.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --component engine --prefix "$work/installed" >/dev/null
shift
mv "$work/installed" "$work/moved"
if grep -rE '#\s*include.*(hwy/|kernels/|ATen/|omp\.h|cblas\.h|zip\.h|nlohmann/)' "$work/moved/include"; then
  echo "a public header includes a private dependency" >&2
  exit 1
fi
"$(dirname "${BASH_SOURCE[0]}")/consume.sh" "$work/consumer" -Dstrided_ROOT="$work/moved" "$@"
