# PyTorch, for videos and the baselines of ./run benchmark, and the packages that the module is tested beside.
name: crtr-pytorch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch-cpu=2.14.1
  - numpy=2
  - pytest=9
  - pip
  - pip:
      - av==19.1.0
      - pillow==13.0.0
      - transformers==5.27.1
      - pyarrow==24.0.0
      - numba==0.68.1
      - unified-planning==1.3.0
