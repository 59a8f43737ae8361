#!/usr/bin/env bash
# Builds the fuzz targets with stable Rust and runs each for a while, starting from the files in fixtures/.
# Usage: fuzz/run.sh [SECONDS [TARGET...]]. Needs a C++ compiler. Inputs that fail are saved in target/fuzz/failures.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
targets=("${@:2}")
if [[ ${#targets[@]} == 0 ]]; then targets=(tools request log); fi
work=${CARGO_TARGET_DIR:-$PWD/target}/fuzz
host=$(rustc --print host-tuple)

# libFuzzer steers by these counters. Naming the target keeps them out of the build scripts.
coverage=(level=3 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="-Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
  CARGO_PROFILE_DEV_OPT_LEVEL=1 CARGO_PROFILE_DEV_CODEGEN_UNITS=1 CARGO_INCREMENTAL=0 \
  cargo build --locked --package schemacomp-fuzz --examples --features link --target "$host" --target-dir "$work"

status=0
for target in "${targets[@]}"; do
  echo "== $target"
  mkdir -p "$work/corpus/$target" "$work/failures"
  RAYON_NUM_THREADS=1 "$work/$host/debug/examples/$target" -max_total_time="$seconds" -max_len=8192 -timeout=20 \
    -artifact_prefix="$work/failures/$target-" "$work/corpus/$target" fixtures || status=1
done
exit "$status"
