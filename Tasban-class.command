#!/bin/sh
# Double-click to run a live class on macOS.
exec /bin/sh "$(dirname "$0")/Tasban.command" class "$@"
