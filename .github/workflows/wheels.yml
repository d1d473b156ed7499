# Builds the wheels, tries them, and keeps them with the run. It publishes nothing.
name: wheels

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheels:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: ./run wheel dist
      - name: Try them in plain virtual environments
        run: CRTR_WHEELS=dist ./run packages wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl
          if-no-files-found: error
