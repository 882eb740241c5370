#!/usr/bin/env bash
# consume.sh FOLDER [CMAKE_FLAG...] builds examples/consumer in FOLDER, and checks what it prints.
set -euo pipefail

folder=$1
shift
cp -r "$(dirname "${BASH_SOURCE[0]}")/../../examples/consumer" "$folder"
cd "$folder"
cmake -S . -B build -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror" "$@"
cmake --build build
diff <(build/transpose) - <<<'tensor([1., 4., 2., 5., 3., 6.])'
diff <(build/checkpoint) - <<<'tensor([1., 0., 0., 1.])'
