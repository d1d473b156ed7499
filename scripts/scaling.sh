#!/usr/bin/env bash
# ./run scaling limits|instances|data|ranks|stops: a measurement of docs/reliability.md or docs/cluster.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_programs
environment tools environment-tools.yml
export PATH=$build_folder/bin:$root/.env/$build_environment/bin:$PATH
exec "$root/.env/tools/bin/python" "$root/benchmarks/scaling.py" "$@"
