# Each hook checks every flow in the repository, and no other YAML: a change to
# any file, the app's too, can break a flow. To narrow it, give folders as `args`.
- id: maestro-check
  name: Check Maestro flows
  description: Builds maestro-ls with Go, and finds mistakes in flows.
  entry: maestro-ls check
  language: golang
  always_run: true
  pass_filenames: false
- id: maestro-check-system
  name: Check Maestro flows
  description: Finds mistakes in flows with the maestro-ls on your PATH.
  entry: maestro-ls check
  language: system
  always_run: true
  pass_filenames: false
