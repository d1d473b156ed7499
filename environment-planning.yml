# The peer and the validator of ./run planning. Fast Downward is only run, and never linked.
name: crtr-planning
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - unified-planning==1.3.0
      - up-fast-downward==1.0.0
