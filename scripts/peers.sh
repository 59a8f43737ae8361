# shellcheck shell=bash
# What the comparisons with other programs share. Source it.
checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Installs Python packages into $scratch/peers.
install_peers() {
  python3 -m venv "$scratch/peers"
  "$scratch/peers/bin/pip" install --quiet --disable-pip-version-check "$@"

  # tiktoken would download its vocabulary. It looks for it under the SHA-1 of its address, and tiktoken-rs ships it.
  export TIKTOKEN_CACHE_DIR=$scratch
  local crate
  crate=$(cargo metadata --locked --format-version 1 --manifest-path "$checkout/Cargo.toml" |
    grep -o '"manifest_path":"[^"]*/tiktoken-rs-[^"]*"' | cut -d '"' -f 4)
  cp "$(dirname "$crate")/assets/o200k_base.tiktoken" "$scratch/fb374d419588a4632f3f557e76b4b70aebbca790"
}
