-- Types a nested flow into a second Neovim, key by key and with no indenting by hand.

local meant = {
  'appId: shop',
  'env:',
  '  USER: ann',
  '---',
  '- runFlow:',
  '    when:',
  '      visible: Welcome',
  '    commands:',
  '      - tapOn: Sign in',
  '      - tapOn:',
  '          childOf:',
  '            id: teas',
  '      - scroll',
  '',
  '- back',
}

local folder = vim.fn.tempname()
vim.fn.mkdir(folder, 'p')
local child = vim.fn.jobstart({ vim.v.progpath, '--embed', '--headless', '--clean', '-n' }, { rpc = true })
local function lua(code, ...) return vim.rpcrequest(child, 'nvim_exec_lua', code, { ... }) end
local function lines() return lua('return vim.fn.getline(1, "$")') end
local function await(what, done) assert(vim.wait(20000, done, 5), 'gave up waiting for ' .. what .. ' in\n' .. table.concat(lines(), '\n')) end

lua([[
  local config, file = ...
  vim.lsp.config('maestro', dofile(config))
  vim.lsp.enable('maestro')
  vim.cmd.edit(file)
]], vim.fs.dirname(arg[0]) .. '/maestro.lua', folder .. '/first.yaml')
await('the server', function() return lua('return #vim.lsp.get_clients({ bufnr = 0 })') == 1 end)

-- A request that the server has answered shows that it has answered those before it.
local function press(key)
  vim.rpcrequest(child, 'nvim_input', key)
  lua([[
    vim.wait(0)
    vim.lsp.buf_request_sync(0, 'textDocument/foldingRange', { textDocument = vim.lsp.util.make_text_document_params() }, 20000)
  ]])
end

press('i')
for n, line in ipairs(meant) do
  if n > 1 then press('<CR>') end
  for key in vim.trim(line):gmatch('.') do press(key) end
end
await('the flow', function() return vim.deep_equal(lines(), meant) end)
print('ok: a nested flow, typed key by key')
vim.fn.jobstop(child)
