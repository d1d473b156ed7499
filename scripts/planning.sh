#!/usr/bin/env bash
# ./run planning [PLANNER...] [--domains A,B]: measures the table of docs/pddl.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_command
environment planning environment-planning.yml
exec "$root/.env/planning/bin/python" "$root/benchmarks/planning.py" "$@"
