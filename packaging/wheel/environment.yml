# What ./run wheel builds with. These libraries ask no more of a system than manylinux_2_28 allows.
name: crtr-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0.0
  - sysroot_linux-64=2.28
  - cmake=4.4.3
  - ninja=1.13.2
  - ccache=4.14
  - libhwy=1.4.0
  - eigen=5.0.1
  - cli11=2.7.2
  - fmt=12.1.0
  - nlohmann_json=3.12.0
  - tomlplusplus=3.3.0
  - highfive=3.3.0
  - libzip=1.11.4
  - blosc=1.21.6
  - liblzf=3.6
  - zstd=1.5.7
  - zlib=1.3.2
  - libcrc32c=1.1.2
  - icu=70.1
  - pugixml=1.15
  - python=3.12
  - pip
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
  - auditwheel=6.6.0
  - patchelf=0.19.2
  - wheel
