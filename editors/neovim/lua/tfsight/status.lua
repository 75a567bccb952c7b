local pane = require("tfsight.pane")
local server = require("tfsight.server")

local M = {}

---Shows what tfsight makes of the current buffer's module.
function M.open()
  server.ask("tfsight.status", { uri = vim.uri_from_bufnr(0) }, function(text)
    pane.fill(pane.open("tfsight://status"), vim.split(vim.trim(text), "\n"))
  end)
end

return M
