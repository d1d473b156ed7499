# PyTorch for a GPU: the baseline of ./run gpu.
name: crtr-pytorch-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch=2.10.0=cuda*
  - numpy=2
