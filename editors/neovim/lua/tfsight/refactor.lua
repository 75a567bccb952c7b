local M = {}

---Runs a refactor in the server, after asking for the name of a new module.
---@param command lsp.Command
---@param context { client_id: integer, bufnr: integer }
function M.run(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local argument = command.arguments[1] --[[@as { refactor: string, name: string? }]]
  local function send()
    local params = { command = command.command, arguments = { argument } }
    client:request("workspace/executeCommand", params, nil, context.bufnr)
  end
  if argument.refactor ~= "extractModule" then
    return send()
  end
  vim.ui.input({ prompt = "Name of the new module: ", default = argument.name }, function(name)
    if name then
      argument.name = name
      send()
    end
  end)
end

return M
