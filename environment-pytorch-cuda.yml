# PyTorch for a GPU: the baseline of ./run gpu.
name: crtr-pytorch-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch-gpu=2.10.0
  - numpy=2
