# Python 3.11 has a wheel of its own, since nanobind's stable binary interface starts at 3.12.
name: crtr-wheel-3.11
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
