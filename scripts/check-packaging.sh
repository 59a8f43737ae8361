#!/usr/bin/env bash
# Installs schemacomp in each supported way, and runs the main job with each binary outside the checkout.
#
#   scripts/check-packaging.sh [path] [git] [crate] [pip] [wheel] [pip_git]      (default: all six)
#
# The builds share CARGO_TARGET_DIR. If it is not set, the first build is cold and its time is what a hook user pays.
# `git` and `pip_git` install HEAD; the others take the working tree. The last three build with the cargo profile in
# PROFILE (default: release). maturin is installed from PyPI unless it is on the PATH.
set -euo pipefail
checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "${CARGO_TARGET_DIR:=$scratch/target}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR
export MATURIN_PEP517_ARGS="--locked --profile ${PROFILE:=release}"
# Otherwise pyo3 is compiled again for each environment.
export MATURIN_PEP517_USE_BASE_PYTHON=true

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

pip_install() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

install_pip() {
  pip_install "$1" "$checkout"
}

install_wheel() {
  command -v maturin > /dev/null || pip_install "$scratch/maturin" maturin
  (cd "$checkout" && PATH=$PATH:$scratch/maturin/bin maturin build --quiet --locked --profile "$PROFILE" --out "$scratch")
  pip_install "$1" --no-index "$scratch"/schemacomp-*-abi3-*.whl
}

install_pip_git() {
  pip_install "$1" "git+file://$checkout@$(git -C "$checkout" rev-parse HEAD)"
  # cargo would take what it built from pip's clone for a build of the working tree.
  (cd "$checkout" && cargo clean --quiet --profile "$PROFILE" --package schemacomp --package schemacomp-python)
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
  if [ -e bin/python ]; then
    bin/python -c 'import json, schemacomp; assert schemacomp.count_tokens(json.load(open("tools/weather.json")))' ||
      fail "the Python module"
  fi
}

(($# > 0)) || set -- path git crate pip wheel pip_git
for way in "$@"; do
  declare -F "install_$way" > /dev/null || fail "$way is not one of path, git, crate, pip, wheel and pip_git"
  started=$SECONDS
  "install_$way" "$scratch/$way"
  seconds=$((SECONDS - started))
  (run_main_job "$scratch/$way")
  echo "ok: $way, installed in $seconds s"
done
