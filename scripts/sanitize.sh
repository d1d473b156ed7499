#!/usr/bin/env bash
# ./run sanitize: the tests of the Torch-free code under AddressSanitizer and UBSan, and a little fuzzing.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_programs
trainer=$build_folder/bin/crtr
build_sanitized all
cd "$root"
"$build_folder/bin/crtr_tests" --gtest_brief=1
CRTR_PROGRAM=$build_folder/bin/crtr CRTR_TRAINER=$trainer \
  .env/tools/bin/python -m pytest -q -rs -m "not slow" tests/test_data.py tests/test_solve.py \
  tests/test_pddl_files.py tests/test_data_layouts.py tests/test_data_decisions.py tests/test_progress.py \
  tests/test_jobshop_files.py tests/test_tsp_files.py tests/test_pddl_numbers.py tests/test_pddl_time.py \
  tests/test_progress_real_arms.py
scripts/fuzz.sh --runs 500
