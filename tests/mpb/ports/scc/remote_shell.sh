#!/usr/bin/env bash
# Stands in for ssh: remote_shell.sh rckNN COMMAND runs the command here, as core NN.
# The core that $LATE_CORE names starts late.
export SCC_CORE=$((10#${1#rck}))
[[ $SCC_CORE != "${LATE_CORE-}" ]] || sleep 0.5
cd / && exec sh -c "$2"
