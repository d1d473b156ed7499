#!/usr/bin/env bash
# ./run benchmark: crtr's speed against ONNX Runtime, OpenVINO, PyTorch and the machine's peak.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_programs crtr_benchmark
environment pytorch environment-pytorch.yml
python=$root/.env/pytorch/bin/python

export PYTHONPATH=$root/.env/runtimes ORT_DISABLE_TELEMETRY=1
locked pip_packages "$python" "$PYTHONPATH" benchmarks/runtimes.txt
# PyTorch gets the allocator settings that crtr's own training uses.
export MALLOC_MMAP_THRESHOLD_=$((32 << 20)) MALLOC_TRIM_THRESHOLD_=$((1 << 30))
exec "$python" "$root/benchmarks/speed.py" "$@"
