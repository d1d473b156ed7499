#!/usr/bin/env bash
# ./run results TABLE [ROW...]: measures a table of docs/results.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_programs
exec "$root/.env/build/bin/python" "$root/benchmarks/solve_rates.py" "$@"
