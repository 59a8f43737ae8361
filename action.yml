name: schemacomp
description: Lint LLM tool definitions and keep them within a token budget.
branding:
  icon: minimize-2
  color: green

inputs:
  paths:
    description: Files or folders, one a line. Without them, the paths of schemacomp.toml or the whole repository.
    default: ""
  servers:
    description: Whether to start the servers of schemacomp.toml and take their tools too. Install what they need first.
    default: "false"
  check:
    description: Whether to lint.
    default: "true"
  check-args:
    description: More flags for `schemacomp check`, separated by spaces.
    default: ""
  budget:
    description: Whether to run the budget gate, which needs a prompt size or a token ceiling.
    default: "false"
  budget-args:
    description: More flags for `schemacomp budget`, separated by spaces.
    default: ""

runs:
  using: composite
  steps:
    # hashFiles() sees only the workspace, and an action is unpacked outside it.
    - id: source
      name: Fingerprint the source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock build.rs rules src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      name: Restore the binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/schemacomp
        key: schemacomp-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --force --path . --root "$RUNNER_TEMP/schemacomp" --target-dir "$RUNNER_TEMP/schemacomp-build"

    # Saved here and not at the end of the job, so that a run with findings keeps the binary too.
    - name: Save the binary
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/schemacomp
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Run
      shell: bash
      env:
        PATH_LINES: ${{ inputs.paths }}
        SERVERS: ${{ inputs.servers }}
        CHECK: ${{ inputs.check }}
        CHECK_ARGS: ${{ inputs.check-args }}
        BUDGET: ${{ inputs.budget }}
        BUDGET_ARGS: ${{ inputs.budget-args }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" "$RUNNER_TEMP/schemacomp/bin/schemacomp"
