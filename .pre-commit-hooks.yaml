# Each hook checks every flow in the repository, and no other YAML: a change to
# one file can break a flow in another. To narrow it, give folders as `args`.
- id: maestro-check
  name: Check Maestro flows
  description: Builds maestro-ls with Go, and finds mistakes in flows.
  entry: maestro-ls check
  language: golang
  files: (\.ya?ml|\.js|(^|/)maestro-run\.toml)$
  pass_filenames: false
- id: maestro-check-system
  name: Check Maestro flows
  description: Finds mistakes in flows with the maestro-ls on your PATH.
  entry: maestro-ls check
  language: system
  files: (\.ya?ml|\.js|(^|/)maestro-run\.toml)$
  pass_filenames: false
