#!/usr/bin/env bash
# Tries the hooks with the real pre-commit, by committing in a scratch repository.
#
#   scripts/check-hooks.sh           pre-commit builds the hooks from this repository's HEAD
#   scripts/check-hooks.sh BINARY    the same hook definitions run a binary that is already built
#
# pre-commit is installed from PyPI unless it is on the PATH. CARGO_TARGET_DIR is honoured.
set -euo pipefail
hooks=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PRE_COMMIT_HOME=$scratch/cache
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com
if [[ -n ${CARGO_TARGET_DIR:-} ]]; then CARGO_TARGET_DIR=$(mkdir -p "$CARGO_TARGET_DIR" && cd "$CARGO_TARGET_DIR" && pwd); fi

if ! command -v pre-commit > /dev/null; then
  python3 -m venv "$scratch/venv"
  "$scratch/venv/bin/pip" install --quiet pre-commit
  PATH=$scratch/venv/bin:$PATH
fi

if (($# > 0)); then
  mkdir "$scratch/bin" "$scratch/hooks"
  cp "$1" "$scratch/bin/schemacomp"
  PATH=$scratch/bin:$PATH
  sed 's/language: rust/language: system/' "$hooks/.pre-commit-hooks.yaml" > "$scratch/hooks/.pre-commit-hooks.yaml"
  hooks=$scratch/hooks
  git -C "$hooks" init --quiet
  git -C "$hooks" add .
  git -C "$hooks" commit --quiet --message "Add the hooks"
fi

use_hooks() {
  printf 'repos:\n- repo: %s\n  rev: %s\n  hooks:\n' "$hooks" "$(git -C "$hooks" rev-parse HEAD)" > .pre-commit-config.yaml
  printf '  - id: %s\n' "$@" >> .pre-commit-config.yaml
}

fail() {
  cat "$scratch/output" >&2
  echo "FAILED: $1" >&2
  exit 1
}

# commit passes|fails TEXT CLAIM: commits everything, and expects that outcome with TEXT in the output.
commit() {
  local outcome=passes
  git add --all
  git commit --quiet --message "Try the hooks" > "$scratch/output" 2>&1 || outcome=fails
  [[ $outcome == "$1" ]] || fail "$3"
  grep --quiet --fixed-strings -- "$2" "$scratch/output" || fail "$3"
  echo "ok: $3"
}

# write_tool NAME [MEMBER]: a tool file, with one more member in its schema.
write_tool() {
  printf '{"name": "%s", "description": "Run %s for one city.", "inputSchema": {%s"type": "object"}}\n' \
    "$1" "$1" "${2:+$2, }" > "tools/$1.json"
}

git init --quiet "$scratch/project"
cd "$scratch/project"
mkdir tools chart
pre-commit install > /dev/null

use_hooks schemacomp schemacomp-check schemacomp-budget
echo '{"name": "site", "private": true}' > package.json
echo 'replicas: {{ .Values.replicas | default 1 }}: [' > chart/deployment.yaml
commit passes Passed "other JSON and a Helm template pass all three hooks"
[[ $(grep --count --invert-match -e 'Passed$' -e '^\[INFO\]' "$scratch/output") == 0 ]] || fail "a passing hook is quiet"

use_hooks schemacomp-check
write_tool get_weather '"title": "Arguments"'
commit fails title "schemacomp-check stops a wasteful tool"
grep --quiet Arguments tools/get_weather.json || fail "schemacomp-check writes nothing"

use_hooks schemacomp
commit fails "files were modified" "schemacomp stops the commit to show its fix"
! grep --quiet Arguments tools/get_weather.json || fail "schemacomp fixes the file"
commit passes Passed "the fixed file passes"

use_hooks schemacomp-budget
printf '[budget]\nprompt-tokens = 150\n' > schemacomp.toml
commit passes Passed "schemacomp-budget passes one tool"
write_tool get_pollen
commit fails "2 tools" "schemacomp-budget counts the whole set, not the changed file"

# write_server DOCSTRING: a program that prints one tool, as an SDK would make it from a function.
write_server() {
  cat > server.py << END
import json


def get_tides():
    """$1"""


print(json.dumps({"name": "get_tides", "description": get_tides.__doc__, "inputSchema": {"type": "object"}}))
END
}

git rm --quiet -r --force tools
write_server "Get a port's tides."
printf '[budget]\nmax-tokens = 40\n[servers.sea]\ndump = ["python3", "server.py"]\nsources = ["server.py"]\n' > schemacomp.toml
commit fails "--servers" "schemacomp-budget does not pass servers that it has not asked"

use_hooks schemacomp-servers schemacomp-servers-budget
commit passes Passed "a short docstring passes both hooks for servers"
write_server "Get a port's tides.    "
commit fails "files were modified" "schemacomp-servers stops the commit to show its fix"
grep --quiet --fixed-strings 'tides."""' server.py || fail "schemacomp-servers fixes the docstring"
write_server "Get a port's tides.$(printf ' Never ask for port %s.' {1..9})"
commit fails "Over budget" "a longer docstring alone stops the commit"
grep --quiet long-tool-description "$scratch/output" || fail "schemacomp-servers reports the longer docstring"
