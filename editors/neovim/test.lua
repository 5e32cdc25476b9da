-- Drives real Neovim against the maestro-ls on PATH: nvim --headless --clean -n -l test.lua

local function write(path, lines)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

local function await(what, done)
  assert(vim.wait(20000, done, 5), 'gave up waiting for ' .. what)
  print('ok: ' .. what)
end

local function codes(buffer)
  return table.concat(vim.tbl_map(function(d) return d.code end, vim.diagnostic.get(buffer)), ' ')
end

local function line(n) return vim.fn.getline(n) end

local root = vim.fn.tempname() .. '/my suite'
write(root .. '/maestro-run.toml', {})
write(root .. '/sub flows/sign-in.yaml', { 'appId: shop', '---', '- inputText: ${USER}' })
write(root .. '/buy.yaml', {
  'appId: shop',
  'env: {USER: ann}',
  '---',
  '- tapOn: {text: é😀, idd: basket}',
  '- runFlow: sub flows/sign-in.yaml',
})

vim.lsp.config('maestro', dofile(vim.fs.dirname(arg[0]) .. '/maestro.lua'))
vim.lsp.enable('maestro')
vim.cmd('filetype on')
vim.o.hidden = true
vim.cmd.edit(vim.fn.fnameescape(root .. '/buy.yaml'))
local flow = vim.api.nvim_get_current_buf()

await('a diagnostic', function() return codes(flow) == 'unknown-key' end)
local found = vim.diagnostic.get(flow)[1]
assert(line(found.lnum + 1):sub(found.col + 1, found.end_col) == 'idd', vim.inspect(found))

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.api.nvim_buf_set_text(flow, found.lnum, found.col, found.lnum, found.end_col, { 'ID' })
await('a diagnostic after an edit', function() return vim.diagnostic.get(flow)[1].end_col == found.col + 2 end)
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await('its quick fix', function() return line(4) == '- tapOn: {text: é😀, id: basket}' and codes(flow) == '' end)

vim.api.nvim_buf_set_lines(flow, -1, -1, true, { '- scrollUn' })
local at = { textDocument = vim.lsp.util.make_text_document_params(flow), position = { line = 5, character = 10 } }
local items = vim.lsp.get_clients({ bufnr = flow })[1]:request_sync('textDocument/completion', at, 20000, flow).result.items
local item = vim.iter(items):find(function(item) return item.label == 'scrollUntilVisible' end)
vim.o.virtualedit, vim.o.expandtab = 'onemore', true
vim.lsp.util.apply_text_edits({ { range = item.textEdit.range, newText = '' } }, flow, 'utf-8')
vim.api.nvim_win_set_cursor(0, { 6, item.textEdit.range.start.character })
vim.snippet.expand(item.textEdit.newText)
vim.snippet.stop()
await('a completed snippet', function() return line(7) == '    element: Woollen socks' and codes(flow) == '' end)

vim.api.nvim_win_set_cursor(0, { 5, 15 })
vim.lsp.buf.definition()
await('the definition of a subflow', function() return vim.endswith(vim.api.nvim_buf_get_name(0), 'sign-in.yaml') end)

await('the subflow to attach', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_win_set_cursor(0, { 3, 16 })
vim.lsp.buf.rename('BUYER')
await('a rename across files', function()
  return line(3) == '- inputText: ${BUYER}' and vim.fn.getbufoneline(flow, 2) == 'env: {BUYER: ann}'
end)

vim.api.nvim_buf_set_lines(flow, -1, -1, true, { '- runFlow: later.yaml' })
await('a missing file', function() return codes(flow) == 'missing-file' end)
write(root .. '/later.yaml', { 'appId: shop', '---', '- back' })
await('a file that appears on disk', function() return codes(flow) == '' end)
