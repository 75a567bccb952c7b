local M = {}

---@return string? program Absent where the user starts the server with a function.
function M.program()
  local cmd = vim.lsp.config.tfsight.cmd
  return type(cmd) == "table" and cmd[1] or nil
end

---@return string? problem
function M.why_missing()
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    local message = "The program `%s` was not found. Put it on your PATH, or see `:help tfsight-install`."
    return message:format(program)
  end
end

---The current buffer's server, or else any; says why if there is none.
---@return vim.lsp.Client?
function M.client()
  local client = vim.lsp.get_clients({ name = "tfsight", bufnr = 0 })[1] or vim.lsp.get_clients({ name = "tfsight" })[1]
  if not client then
    local advice = "tfsight is not running. Open a Terraform file, or see `:checkhealth tfsight`."
    vim.notify(M.why_missing() or advice, vim.log.levels.ERROR)
  end
  return client
end

---@param client vim.lsp.Client
---@param command string
---@param argument table
---@param on_answer fun(error: lsp.ResponseError?, result: any)
function M.execute(client, command, argument, on_answer)
  client:request("workspace/executeCommand", { command = command, arguments = { argument } }, on_answer)
end

---Runs a command, and reports its failure.
---@param command string
---@param argument table
---@param on_result fun(result: any, client: vim.lsp.Client)
function M.ask(command, argument, on_result)
  local client = M.client()
  if client then
    M.execute(client, command, argument, function(error, result)
      if error then
        vim.notify("tfsight: " .. error.message, vim.log.levels.ERROR)
      else
        on_result(result, client)
      end
    end)
  end
end

return M
