#!/usr/bin/env bash
# The last step of action.yml: annotates, writes the job summary, and exits with the worst status.
# Usage: action.sh BINARY, with the action's inputs in PATH_LINES, SERVERS, CHECK, CHECK_ARGS, BUDGET and BUDGET_ARGS.
# No `-u`: the bash of macOS takes an empty array for an unset one.
set -eo pipefail
binary=$1
worst=0

paths=()
while IFS= read -r path; do
  if [[ -n $path ]]; then paths+=("$path"); fi
done <<< "$PATH_LINES"

report() {
  local command=$1 flags status=0
  read -r -d '' -a flags <<< "$2" || true
  if [[ $SERVERS == true ]]; then flags+=(--servers); fi
  "$binary" "$command" --format github "${flags[@]}" -- "${paths[@]}" || status=$?
  # The run above has already shown any error.
  "$binary" "$command" --format markdown "${flags[@]}" -- "${paths[@]}" >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
  echo >> "$GITHUB_STEP_SUMMARY"
  worst=$((status > worst ? status : worst))
}

for switch in "${SERVERS:=false}" "$CHECK" "$BUDGET"; do
  if [[ $switch != true && $switch != false ]]; then
    echo "::error::The inputs servers, check and budget must be true or false."
    exit 2
  fi
done
if [[ $CHECK == true ]]; then report check "$CHECK_ARGS"; fi
if [[ $BUDGET == true ]]; then report budget "$BUDGET_ARGS"; fi
exit "$worst"
