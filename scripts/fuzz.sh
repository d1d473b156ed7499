#!/usr/bin/env bash
# ./run fuzz [--seconds S | --runs N] [TARGET...]: libFuzzer on each parser, for five minutes by default.
# Inputs that it learns from stay in build/sanitize/fuzz/, and so does any that shows a fault.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

options=(-max_total_time=300)
case ${1:-} in
  --seconds) options=("-max_total_time=$2") && shift 2 ;;
  --runs) options=("-runs=$2" -seed=1) && shift 2 ;;
esac
corpus=$root/tests/fuzz/corpus
(($# > 0)) || set -- "$corpus"/*
build_sanitized crtr_fuzz

fuzz() {
  local target=$1 work=$build_folder/fuzz/$1
  [[ -d $corpus/$target ]] || die "there is no target $target; see $corpus"
  mkdir -p "$work"
  if CRTR_FUZZ_TARGET=$target "$build_folder/bin/crtr_fuzz" "${options[@]}" -timeout=20 \
    -rss_limit_mb=4096 -artifact_prefix="$work-" "$work" "$corpus/$target" >"$work.log" 2>&1; then
    echo "$target: nothing found. $(grep '^Done' "$work.log")"
  else
    tail -n 60 "$work.log"
    echo "$target: FAILED; see $work.log"
    return 1
  fi
}

status=0
running=0
for target; do
  if ((running++ >= $(getconf _NPROCESSORS_ONLN))); then
    wait -n || status=1
    ((running--))
  fi
  fuzz "${target##*/}" &
done
while ((running-- > 0)); do wait -n || status=1; done
exit "$status"
