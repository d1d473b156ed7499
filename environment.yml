# What building and running crtr and its Python module needs. Linters are in environment-tools.yml.
name: crtr
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - libtorch=2.14.1=cpu*
  - libhwy=1.4.0
  - eigen=5.0.1
  - cli11=2.7.2
  - fmt=12.1.0
  - nlohmann_json=3.12.0
  - tomlplusplus=3.3.0
  - highfive=3.3.0
  - libzip=1.11.4
  - libparquet=25.0.0
  - blosc=1.21.6
  - liblzf=3.6
  - zstd=1.5.7
  - zlib=1.3.2
  - libcrc32c=1.1.2
  - icu=78.3
  - pugixml=1.15
  - openmpi=5.0.11
  - gtest=1.18.0
  - python=3.13
  - pip
  - numpy=2
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
