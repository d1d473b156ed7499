# The peers and the validators of ./run planning. Fast Downward is only run, and never linked.
name: crtr-planning
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - kairos-planner==1.0.6
      - unified-planning==1.3.0
      - up-fast-downward==1.0.0
