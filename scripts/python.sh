#!/usr/bin/env bash
# The Python with which a checkout's crtr reads videos. Its environment is made when it is first needed.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh"

# Otherwise every video would wait for any build.
is_current pytorch environment-pytorch.yml || environment pytorch environment-pytorch.yml
exec "$root/.env/pytorch/bin/python" "$@"
