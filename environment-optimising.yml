# The peers of ./run optimising, and Numba for rules that are compiled from Python.
name: crtr-optimising
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      - didppy==0.11.1
      - numba==0.68.1
      - numpy==2.4.6
      - ortools==9.15.6755
