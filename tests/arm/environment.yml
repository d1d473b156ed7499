# A compiler for aarch64, and an emulator of it.
name: crtr-arm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_linux-aarch64=15.2.0
  - qemu-execve-aarch64=10.2.2
