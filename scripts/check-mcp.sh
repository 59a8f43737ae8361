#!/usr/bin/env bash
# Checks `pull` and `proxy` against real MCP servers and the official Python and TypeScript clients.
#
#   SCHEMACOMP=target/debug/schemacomp scripts/check-mcp.sh [FOLDER]
#
# The binary needs the `http` feature. Python 3.11, Node and git must be installed. The servers go into FOLDER, which
# later runs reuse, or else into a temporary one.
set -euo pipefail

SCHEMACOMP=$(command -v "${SCHEMACOMP:?name the binary to check}")
export SCHEMACOMP
scripts=$(dirname "$0")
if [ $# -gt 0 ]; then
  scratch=$1
else
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
fi

python3 -m venv "$scratch/python"
"$scratch/python/bin/pip" install --quiet --disable-pip-version-check \
  mcp==2.4.1 mcp-server-git==2026.10.19 mcp-server-time==2026.10.19
npm install --silent --prefix "$scratch/node" --no-audit --no-fund --ignore-scripts --save-exact \
  @modelcontextprotocol/server-everything@2026.8.31 @modelcontextprotocol/sdk@1.32.3

"$scratch/python/bin/python" "$scripts/check_mcp.py" "$scratch"
