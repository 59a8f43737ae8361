#!/usr/bin/env bash
# Measures `proxy --lazy`, mcp-compressor and FastMCP's search in one run.
#
#   scripts/compare-proxies.sh TOOLS.json QUERIES.jsonl [BINARY]
#
# TOOLS.json is a `tools/list` result, and each query is {"query", "tools"}. The peers are installed from PyPI into a
# temporary folder.
set -euo pipefail
tools=${1:?name a file with a tools/list result}
queries=${2:?name a file of labelled queries}
scripts=$(dirname "$0")
# shellcheck source=scripts/peers.sh
source "$scripts/peers.sh"

install_peers mcp-compressor==0.38.2 fastmcp==4.2.11 tiktoken==0.14.0
"$scratch/peers/bin/python" "$scripts/compare_proxies.py" "${3:-$checkout/target/release/schemacomp}" "$tools" "$queries"
