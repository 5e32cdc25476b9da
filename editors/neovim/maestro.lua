-- The maestro-ls set-up for Neovim 0.11 and later. Save it as lsp/maestro.lua in
-- your configuration folder, and call vim.lsp.enable('maestro').
return {
  cmd = { 'maestro-ls' },
  filetypes = { 'yaml' },
  root_markers = { 'maestro-run.toml', '.maestro', '.git' },
}
