# PyTorch, for the baselines of ./run benchmark, and to test the Python module beside it.
name: crtr-pytorch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch-cpu=2.14.1
  - numpy=2
  - pytest=9
