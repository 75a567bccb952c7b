local server = require("tfsight.server")

local M = {}

local OTHER_SERVERS = { "terraformls", "terraform_lsp", "tofu_ls" }

function M.check()
  vim.health.start("tfsight")
  if vim.fn.has("nvim-0.11.2") == 0 then
    vim.health.error("This plugin needs Neovim 0.11.2 or later.")
    return
  end
  local problem, program = server.why_missing(), server.program()
  if problem then
    vim.health.error(problem)
  elseif program then
    local version = vim.trim(vim.system({ program, "--version" }):wait().stdout or "")
    vim.health.ok(("%s, at %s"):format(version, vim.fn.exepath(program)))
  end
  if vim.lsp.is_enabled("tfsight") then
    vim.health.ok("The server is enabled.")
  else
    vim.health.warn("The server is not enabled.", 'Add vim.lsp.enable("tfsight") to your configuration.')
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = "tfsight" })) do
    vim.health.info("Running in " .. (client.root_dir or "no folder"))
  end
  for _, name in ipairs(vim.tbl_filter(vim.lsp.is_enabled, OTHER_SERVERS)) do
    vim.health.warn(name .. " is enabled too, so completions come twice.", ('vim.lsp.enable("%s", false)'):format(name))
  end
end

return M
