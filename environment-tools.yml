# Linters, and the Python packages that the tests use as independent readers of our files.
name: crtr-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang=22.1.0
  - ruff=0.16.9
  - mypy=2.3.0
  - shellcheck=0.11.0
  - python=3.11
  - pytest=9
  - numpy=2
  - h5py=3.16.0
  - hdf5plugin=6.0.0
  - pyarrow-core=24.0.0
  - libparquet=24.0.0
  - zarr=3.1.6
  - safetensors=0.8.0
  - tensorboard=2.20.0
  - rattler-build=0.63.0
