-- Runs a flow from Neovim's lens, in a real browser: nvim --headless --clean -n -l test_run.lua

local function write(path, lines)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

local function await(what, done)
  assert(vim.wait(60000, done, 5), 'gave up waiting for ' .. what)
  print('ok: ' .. what)
end

local root = vim.fn.tempname() .. '/my suite'
write(root .. '/maestro-run.toml', { 'serve = "app"' })
write(root .. '/app/index.html', { '<h1>Welcome back</h1>' })
write(root .. '/greet.yaml', { 'url: ${MAESTRO_SERVE_URL}', '---', '- launchApp', '- runFlow: parts/check.yaml' })
write(root .. '/parts/check.yaml', {
  'url: ${MAESTRO_SERVE_URL}',
  '---',
  '- scrollUntilVisible: {element: Welcome bakc, timeout: 100}',
})

local messages = {}
vim.lsp.config('maestro', dofile(vim.fs.dirname(arg[0]) .. '/maestro.lua'))
vim.lsp.config('maestro', {
  cmd_env = { MAESTRO_RUN_CACHE = vim.fn.tempname() },
  init_options = { headless = true },
  handlers = { ['window/showMessage'] = function(_, params) table.insert(messages, params.message) end },
})
vim.lsp.enable('maestro')
vim.lsp.codelens.enable()
vim.cmd('filetype on')
vim.o.hidden = true
vim.cmd.edit(vim.fn.fnameescape(root .. '/greet.yaml'))

await('the lens', function() return #vim.lsp.codelens.get({ bufnr = 0 }) == 1 end)
vim.lsp.codelens.run()
await('the failure as a diagnostic', function() return #vim.diagnostic.get() == 1 end)
local failure = vim.diagnostic.get()[1]
assert(failure.code == 'step-failed' and failure.lnum == 2, vim.inspect(failure))
assert(vim.endswith(vim.api.nvim_buf_get_name(failure.bufnr), 'parts/check.yaml'), vim.inspect(failure))
await('the outcome', function() return #messages == 1 and messages[1]:find('check.yaml:3:3', 1, true) end)

local flow = vim.api.nvim_get_current_buf()
vim.cmd.edit(vim.fn.fnameescape(root .. '/parts/check.yaml'))
await('the subflow to attach', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_win_set_cursor(0, { 3, 2 })
vim.lsp.buf.code_action({ apply = true, context = { only = { 'quickfix' } } })
await('the near miss as a quick fix', function()
  return vim.fn.getline(3):find('Welcome back', 1, true) and #vim.diagnostic.get() == 0
end)

vim.api.nvim_set_current_buf(flow)
vim.api.nvim_win_set_cursor(0, { 4, 2 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == 'Run from here' end })
await('a run from that step to pass', function() return messages[2] == 'Passed' end)
