#!/bin/sh
# Usage: test.sh GO-TEST-ARGUMENTS...
# Runs the Windows build of tests under Wine, each package in a scratch prefix. `make wine` installs what that takes.
set -eu
export GOOS=windows GOARCH=amd64 CGO_ENABLED=0
built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
trap 'exit 1' HUP INT TERM

go build -buildvcs=false -o "$built/" ./cmd/kaiwu
KAIWU_TEST_BUILT=Z:$built go test -exec "sh '$(realpath "$(dirname "$0")")/run.sh'" -p 1 -count 1 "$@"
