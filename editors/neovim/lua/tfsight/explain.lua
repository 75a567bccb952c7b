local pane = require("tfsight.pane")
local server = require("tfsight.server")

local M = {}

---Explains a file or, without one, the lines from `first` to `last` of the current buffer.
---@param file string
---@param first integer
---@param last integer
function M.open(file, first, last)
  local argument = { uri = vim.uri_from_fname(vim.fn.getcwd()) }
  if file == "" then
    argument.text = table.concat(vim.api.nvim_buf_get_lines(0, first - 1, last, false), "\n")
  else
    argument.file = vim.fs.abspath(file)
  end
  server.ask("tfsight.explain", argument, function(text)
    pane.fill(pane.open("tfsight://explanation"), vim.split(vim.trim(text), "\n"))
  end)
end

return M
