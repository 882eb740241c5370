name: stridecheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The oracle, and Python for adapters, expected outputs and peers
  - libtorch=2.14.*=cpu*
  - pytorch=2.14.*=cpu*
  - python=3.13
  - numpy=2.5
  - safetensors=0.7
  - hypothesis=6.170
  # Build
  - gxx=15
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  # Engine
  - fmt=12.1
  - libhwy=1.4
  - openblas=0.3.34
  - dlpack=1.3
  - libzip=1.12
  # Checker
  - rapidcheck=2023.4.13
  - cli11=2.7
  - nlohmann_json=3.12
  - pugixml=1.15
  # Tests, examples and checks
  - gtest=1.17
  - gmock=1.17
  - benchmark=1.9
  - pytest=9.1
  - jsonschema=4.26
  - xtensor=0.27
  - clang-tools=22
  - clangxx=22
  - compiler-rt=22
  - gcovr=8.3
  - ruff=0.16
  - mypy=1.20
