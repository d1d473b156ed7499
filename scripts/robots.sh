#!/usr/bin/env bash
# ./run robots [SET...] [--set KEY=VALUE]: the tables of docs/progress.md and docs/video.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_python
environment pytorch environment-pytorch.yml
PYTHONPATH=$build_folder/python exec "$root/.env/pytorch/bin/python" "$root/benchmarks/robots.py" "$@"
