local pane = require("tfsight.pane")
local report = require("tfsight.report")
local server = require("tfsight.server")

local M = {}

---Explains a file or, without one, the lines from `first` to `last` of the current buffer.
---@param file string
---@param first integer
---@param last integer
function M.open(file, first, last)
  local argument = { uri = vim.uri_from_fname(vim.fn.getcwd()), lines = true, noise = false }
  if file == "" then
    argument.text = table.concat(vim.api.nvim_buf_get_lines(0, first - 1, last, false), "\n")
  else
    argument.file = vim.fs.abspath(file)
  end
  local function refresh()
    server.ask("tfsight.explainReport", argument, function(answer, client)
      local buffer = pane.open("tfsight://explanation")
      report.show(buffer, answer, client.offset_encoding)
      report.on_noise(buffer, function()
        argument.noise = not argument.noise
        refresh()
      end)
    end)
  end
  refresh()
end

return M
