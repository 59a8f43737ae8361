#!/usr/bin/env bash
# Times whole runs of schemacomp, toolism and agent-friend on one MCP `tools/list` result.
#
#   scripts/compare-peers.sh TOOLS.json [BINARY]
#
# Needs hyperfine. The peers are installed from PyPI into a temporary folder.
set -euo pipefail
tools=$(realpath "${1:?name a file with a tools/list result}")
# shellcheck source=scripts/peers.sh
source "$(dirname "$0")/peers.sh"
binary=$(realpath "${2:-$checkout/target/release/schemacomp}")
install_peers toolism==0.1.0 agent-friend==0.209.0

cd "$scratch"
cat "$tools" > tools.json
# agent-friend reads only a bare array.
python3 -c 'import json; json.dump(json.load(open("tools.json"))["tools"], open("array.json", "w"), indent=2)'

# --fix exits with 1 if findings are left, so hyperfine has to ignore failures. These runs show that there are none.
cp tools.json fixed.json
"$binary" --isolated --fix --exit-zero fixed.json > /dev/null
peers/bin/toolism slim tools.json -q -o slim.json
peers/bin/agent-friend fix array.json &> /dev/null

# Short rounds in turn, because a shared host's speed drifts more between long blocks than the tools differ.
# With no rule to run, what is left is starting, parsing and counting.
rounds=21
for _ in $(seq $rounds); do
  hyperfine --shell none --ignore-failure --warmup 1 --runs 7 --export-csv round.csv \
    --prepare "sh -c 'cp tools.json fixed.json && sync fixed.json'" \
    --command-name 'schemacomp --fix' "'$binary' --isolated --fix fixed.json" \
    --command-name 'parse and count' "'$binary' --isolated --fix --select duplicate-key fixed.json" \
    --command-name 'agent-friend fix' 'peers/bin/agent-friend fix array.json' \
    --command-name 'toolism slim' 'peers/bin/toolism slim tools.json -q -o slim.json' &> /dev/null
  # The fourth column is the median, in seconds.
  awk -F , 'NR == 2 { own = $4 } NR > 1 { print $1 "," $4 * 1000 "," $4 / own }' round.csv >> rounds.csv
done

# The least, the median and the greatest of one column.
spread() { grep -F "$1," rounds.csv | cut -d , -f "$2" | sort -g | sed -n "1p; $((rounds / 2 + 1))p; \$p" | xargs printf '%8.2f'; }
printf '%-18s %24s %24s\n' '' 'ms: least, median, most' 'against --fix'
for name in 'schemacomp --fix' 'parse and count' 'agent-friend fix' 'toolism slim'; do
  printf '%-18s %s %s\n' "$name" "$(spread "$name" 2)" "$(spread "$name" 3)"
done
