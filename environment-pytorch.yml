# Optional: PyTorch, for the baselines that ./run benchmark compares against.
name: crtr-pytorch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch-cpu=2.14.1
