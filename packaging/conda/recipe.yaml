package:
  name: crtr
  version: 0.2.0

source:
  path: ../..

build:
  number: 0
  script:
    - >-
      cmake -S . -B conda-build -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_CXX_FLAGS_RELEASE=-O2 -DCMAKE_INSTALL_PREFIX="${PREFIX}" -DCMAKE_PREFIX_PATH="${PREFIX}"
      -DCRTR_PYTHON=ON -DPython_EXECUTABLE="${PYTHON}"
    - cmake --build conda-build --parallel "${CPU_COUNT}" --target install

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.25
    - ninja
  host:
    - libtorch 2.14.* cpu*
    - libhwy
    - cli11
    - fmt
    - nlohmann_json
    - tomlplusplus
    - highfive
    - hdf5
    - libzip
    - eigen
    - libarrow
    - libparquet
    - blosc
    - liblzf
    - zstd
    - zlib
    - libcrc32c
    - icu
    - pugixml
    - openmpi
    - python
    - nanobind >=2.12,<3
  run:
    - libtorch 2.14.*
    - python
    - numpy

tests:
  - script:
      - crtr solve cube --instance "R U F"
  - python:
      imports: [crtr]
      pip_check: false

about:
  license: MIT
  license_file: LICENSE
  summary: Learns a distance from example trajectories, and plans with it
