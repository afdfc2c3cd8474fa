#!/usr/bin/env bash
# Builds the page into dist/index.html. With `serve`, serves it and rebuilds on change.
set -euo pipefail
"$(dirname "$0")/setup.sh"
. "$(dirname "$0")/env.sh"
# Trunk rejects any value of NO_COLOR other than true or false, such as the common NO_COLOR=1.
unset NO_COLOR
exec trunk "${1:-build}" "${@:2}"
