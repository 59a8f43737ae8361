#!/usr/bin/env bash
# Fixes the source code of the servers in fixtures/servers, on the real SDKs, and asks them what they then serve.
#
#   SCHEMACOMP=target/debug/schemacomp scripts/check-servers.sh FOLDER
#
# Python 3.11 and Node must be installed. The SDKs, checkers and copies go into FOLDER, which later runs reuse.
set -euo pipefail

binary=$(realpath "$(command -v "${SCHEMACOMP:?name the binary to check}")")
fixtures=$(realpath "$(dirname "$0")/../fixtures/servers")
mkdir -p "${1:?name a folder}"
cd "$1"
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check --requirement "$fixtures/../../.ci/requirements.txt" mcp==2.4.1
npm install --silent --prefix servers --no-audit --no-fund --ignore-scripts --save-exact \
  @modelcontextprotocol/sdk@1.32.3 zod@3.25.76 typescript@5.9.3 prettier@3.10.3
PATH=$PWD/python/bin:$PWD/servers/node_modules/.bin:$PATH

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# check NAME FILE SERVER...: fixes a copy of a fixture, whose code is in FILE and which the last words start.
check() {
  local name=$1 file=$2 report
  shift 2
  rm -rf "servers/$name"
  cp -r "$fixtures/$name" servers
  cd "servers/$name"
  report=$("$binary" --servers --format concise --exit-zero)
  [[ $(grep --count "^$file:.* long-" <<< "$report") == 2 ]] || fail "$name: findings point at $file"
  "$binary" pull -- "$@" > before.txt
  grep --quiet '"instructions": "Times' before.txt || fail "$name: pull prints the instructions"

  "$binary" --servers --fix --quiet --exit-zero > /dev/null
  "$binary" pull -- "$@" > after.txt
  (($(wc -c < after.txt) + 50 < $(wc -c < before.txt))) || fail "$name: the server serves less"
  grep --quiet "Never use it to navigate" after.txt || fail "$name: the warning stays"
  "$binary" --servers --diff --quiet || fail "$name: a second fix changes nothing"
  echo "ok: $name"
}

(
  check python server.py python server.py
  ruff check server.py
  ruff format --check server.py
  mypy --strict server.py
)
(
  check typescript src/server.mts node dist/server.mjs
  prettier --check src
)
