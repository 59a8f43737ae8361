# Flags sit in `entry`, because a user's `args` replace a hook's own.
- id: schemacomp
  name: schemacomp (fix)
  description: Compress LLM tool definitions in place.
  entry: schemacomp check --fix --allow-empty --force-exclude
  language: rust
  files: (?i)\.(jsonc?|jsonl|ya?ml)$
  require_serial: true

- id: schemacomp-check
  name: schemacomp (check)
  description: Report waste and faults in LLM tool definitions.
  entry: schemacomp check --allow-empty --force-exclude
  language: rust
  files: (?i)\.(jsonc?|jsonl|ya?ml)$
  require_serial: true

- id: schemacomp-budget
  name: schemacomp (budget)
  description: Keep the whole set of tools under its share of a call's input.
  entry: schemacomp budget --allow-empty
  language: rust
  files: (?i)(\.(jsonc?|jsonl|ya?ml)|(^|/)schemacomp\.toml)$
  pass_filenames: false

- id: schemacomp-servers
  name: schemacomp (fix servers)
  description: Start the configured servers, and shorten their descriptions in the source code.
  entry: schemacomp check --fix --servers
  language: rust
  files: (?i)(\.(py|[cm]?[jt]s|[jt]sx|jsonc?|jsonl|ya?ml)|(^|/)schemacomp\.toml)$
  pass_filenames: false

- id: schemacomp-servers-budget
  name: schemacomp (budget with servers)
  description: Keep what the configured servers serve under its share of a call's input.
  entry: schemacomp budget --servers
  language: rust
  files: (?i)(\.(py|[cm]?[jt]s|[jt]sx|jsonc?|jsonl|ya?ml)|(^|/)schemacomp\.toml)$
  pass_filenames: false
