#!/usr/bin/env bash
# ./run gpu: tries every encoder and learner on a GPU, and times training and search there.
# With --device torch-cpu it takes the same steps at a tiny size, and needs no GPU.
set -euo pipefail
[[ $* == *torch-cpu* ]] || export CRTR_CUDA=1
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_programs
baseline=pytorch
[[ ${CRTR_CUDA:-0} == 0 ]] || baseline=pytorch-cuda
environment $baseline environment-$baseline.yml
exec "$root/.env/$baseline/bin/python" "$root/benchmarks/gpu.py" --crtr "$build_folder/bin/crtr" "$@"
