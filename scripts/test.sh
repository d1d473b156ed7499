#!/usr/bin/env bash
# ./run test [--full]: the library's tests, the command's and the Python module's. --full adds the slow ones.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

selection=(-m "not slow")
case "$*" in
  "") ;;
  --full) selection=() ;;
  *) die "usage: ./run test [--full]" ;;
esac

build all
environment tools environment-tools.yml
cd "$root"
"$build_folder/bin/crtr_tests" --gtest_brief=1
.env/tools/bin/python -m pytest -q -rs "${selection[@]}" tests --ignore tests/python
[[ $* != --full ]] || scripts/fuzz.sh --seconds 30
environment pytorch environment-pytorch.yml
PYTHONPATH=$build_folder/python .env/pytorch/bin/python -m pytest -q -rs tests/python
