#!/usr/bin/env bash
# ./run planning [PLANNER...] [--set NAME] [--domains A,B] | scale | classic: the figures of docs/pddl.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

[[ -n ${CRTR_PROGRAM:-} ]] || build crtr_programs
environment planning environment-planning.yml
case ${1:-} in
  classic) script=planning_classic.py ;;
  scale) script=planning_scale.py && shift ;;
  *) script=planning.py ;;
esac
exec "$root/.env/planning/bin/python" "$root/benchmarks/$script" "$@"
