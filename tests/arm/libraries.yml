# The engine's libraries, which ./run arm installs for aarch64.
name: crtr-arm-libraries
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libhwy=1.3.0
  - fmt=12.1.0
  - icu=78.3
