#!/usr/bin/env bash
# ./run benchmark: crtr's speed against the machine's peak and two PyTorch baselines.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_command crtr_benchmark
environment pytorch environment-pytorch.yml
# PyTorch gets the allocator settings that crtr's own training uses.
export MALLOC_MMAP_THRESHOLD_=$((32 << 20)) MALLOC_TRIM_THRESHOLD_=$((1 << 30))
exec "$root/.env/pytorch/bin/python" "$root/benchmarks/speed.py" "$@"
