#!/usr/bin/env bash
# ./run planning [PLANNER...] [--domains A,B] | first-move | classic: the figures of docs/pddl.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_programs
environment planning environment-planning.yml
script=planning.py
[[ ${1:-} != first-move && ${1:-} != classic ]] || script=planning_reach.py
exec "$root/.env/planning/bin/python" "$root/benchmarks/$script" "$@"
