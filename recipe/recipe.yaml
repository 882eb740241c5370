# rattler-build build --recipe recipe --channel conda-forge
#
# Two packages, so that the library does not bring LibTorch along.
context:
  version: 0.1.0

recipe:
  name: strided-and-stridecheck
  version: ${{ version }}

source:
  path: ..

about:
  license: MIT
  license_file: LICENSE

outputs:
  - package:
      name: strided
    build:
      script:
        - cmake -B build -G Ninja ${CMAKE_ARGS} -DSTRIDED_ENGINE_ONLY=ON -DBUILD_SHARED_LIBS=ON
        - cmake --build build --parallel ${CPU_COUNT}
        - cmake --install build --prefix ${PREFIX} --component engine
    requirements:
      build:
        - ${{ compiler('cxx') }}
        - ${{ stdlib('c') }}
        - cmake >=3.25
        - ninja
      host:
        - fmt 12.1.*
        - libhwy 1.4.*
        - libzip
        - nlohmann_json
        - openblas
        - libgomp
      run:
        - libopenblas
      run_exports:
        - ${{ pin_subpackage('strided', upper_bound='x.x') }}
    tests:
      - package_contents:
          include: [strided/strided.hpp]
          lib: [strided, strided_io]
    about:
      summary: A C++20 tensor library that behaves as PyTorch does on the CPU

  - package:
      name: stridecheck
    build:
      script:
        - cmake -B build -G Ninja ${CMAKE_ARGS} -DSTRIDED_BUILD_TESTS=OFF -DSTRIDED_WITH_IO=OFF
        - cmake --build build --parallel ${CPU_COUNT}
        - cmake --install build --prefix ${PREFIX} --component checker
    requirements:
      build:
        - ${{ compiler('cxx') }}
        - ${{ stdlib('c') }}
        - cmake >=3.25
        - ninja
      host:
        - libtorch 2.14.* cpu_mkl*
        - mkl
        - fmt 12.1.*
        - libhwy 1.4.*
        - openblas
        - rapidcheck
        - cli11
        - nlohmann_json
        - pugixml
      run:
        - libtorch 2.14.* cpu_mkl*
        - llvm-openmp
        - mkl
        - ${{ pin_compatible('rapidcheck', upper_bound='x.x.x') }}
    tests:
      - script:
          - stridecheck --version
    about:
      summary: A property-based conformance checker against PyTorch's tensor semantics
