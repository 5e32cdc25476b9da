-- The maestro-ls set-up for Neovim 0.11 and later. Save it as lsp/maestro.lua in
-- your configuration folder, and call vim.lsp.enable('maestro').
return {
  cmd = { 'maestro-ls' },
  filetypes = { 'yaml' },
  root_markers = { 'maestro-run.toml', '.maestro', '.git' },
  -- Neovim 0.12 can let the server indent each line as you type it.
  on_attach = function(client)
    if vim.lsp.on_type_formatting then vim.lsp.on_type_formatting.enable(true, { client_id = client.id }) end
  end,
}
