#!/usr/bin/env bash
# Installs schemacomp in each supported way, and runs the main job with each binary outside the checkout.
#
#   scripts/check-packaging.sh [path] [git] [crate] [wheel]      (default: all four)
#
# The builds share CARGO_TARGET_DIR. If it is not set, the first build is cold and its time is what a hook user pays.
# `git` installs HEAD; the others take the working tree. maturin is installed from PyPI unless it is on the PATH.
set -euo pipefail
checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "${CARGO_TARGET_DIR:=$scratch/target}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR

# Each of these leaves the binary at $1/bin/schemacomp.
install_path() {
  cargo install --quiet --locked --path "$checkout" --root "$1"
}

install_git() {
  cargo install --quiet --locked --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" --root "$1" schemacomp
}

# Without --locked, as pre-commit builds.
install_crate() {
  local version
  version=$(cargo pkgid --manifest-path "$checkout/Cargo.toml" | sed 's/.*[#@]//')
  cargo package --quiet --no-verify --allow-dirty --manifest-path "$checkout/Cargo.toml"
  tar -xzf "$CARGO_TARGET_DIR/package/schemacomp-$version.crate" -C "$scratch"
  cargo install --quiet --path "$scratch/schemacomp-$version" --root "$1"
  rm -r "$scratch/schemacomp-$version"
}

install_wheel() {
  python3 -m venv "$1"
  command -v maturin > /dev/null || "$1/bin/pip" install --quiet maturin
  (cd "$checkout" && PATH=$PATH:$1/bin maturin build --quiet --release --locked --out "$scratch/wheels")
  "$1/bin/pip" install --quiet --no-index "$scratch"/wheels/*.whl
}

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

run_main_job() {
  local binary=$1/bin/schemacomp status=0
  mkdir "$1/tools"
  cd "$1"
  cat > tools/weather.json << 'JSON'
{
  "name": "get_weather",
  "description": "Get the weather in a city.",
  "inputSchema": {"title": "Arguments", "type": "object", "properties": {"city": {"type": "string"}}}
}
JSON
  "$binary" tools > /dev/null || status=$?
  ((status == 1)) || fail "the check exited with $status, not 1"
  "$binary" --fix tools > /dev/null || fail "--fix"
  ! grep --quiet Arguments tools/weather.json || fail "--fix left the title"
  "$binary" tools > /dev/null || fail "the check of the fixed file"
  "$binary" rule title > /dev/null || fail "the rule pages are not in the binary"
  "$binary" budget tools --model gpt-4o --prompt-tokens 1000 > /dev/null || fail "the model table is not in the binary"
}

(($# > 0)) || set -- path git crate wheel
for way in "$@"; do
  declare -F "install_$way" > /dev/null || fail "$way is not one of path, git, crate and wheel"
  started=$SECONDS
  "install_$way" "$scratch/$way"
  seconds=$((SECONDS - started))
  (run_main_job "$scratch/$way")
  echo "ok: $way, installed in $seconds s"
done
