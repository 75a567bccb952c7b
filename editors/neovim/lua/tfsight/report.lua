---Shows a report in a pane: with its colours, its folds, and the places that its lines lead to.
local pane = require("tfsight.pane")

local M = {}

local COLOURS = vim.api.nvim_create_namespace("tfsight.report")
local STALE = vim.api.nvim_create_namespace("tfsight.stale")
local GROUPS = {
  create = "tfsightCreated",
  update = "tfsightUpdated",
  delete = "tfsightDestroyed",
  replace = "tfsightDestroyed",
  note = "tfsightHeading",
  title = "tfsightSummary",
}

---@class tfsight.Line
---@field text string
---@field tone string
---@field location? lsp.Location|vim.NIL

---@class tfsight.Report
---@field paragraphs { isFolded: boolean, lines: tfsight.Line[] }[]

---@param buffer integer
---@param folds [integer, integer][]
local function fold(buffer, folds)
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_call(window, function()
      vim.wo.foldmethod = "manual"
      vim.wo.foldenable = true
      vim.cmd("normal! zE")
      for _, range in ipairs(folds) do
        vim.cmd.fold({ range = range })
      end
    end)
  end
end

---@param location lsp.Location
---@param encoding string
local function go_to(location, encoding)
  local code_window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.bo[vim.api.nvim_win_get_buf(window)].buftype == ""
  end)
  if code_window then
    vim.fn.win_gotoid(code_window)
  else
    vim.cmd.vsplit()
  end
  vim.lsp.util.show_document(location, encoding)
end

---@param buffer integer
---@param report tfsight.Report
---@param encoding string
function M.show(buffer, report, encoding)
  local lines, folds = {}, {}
  for _, paragraph in ipairs(report.paragraphs) do
    if #lines > 0 then
      table.insert(lines, { text = "", tone = "plain" })
    end
    if paragraph.isFolded then
      table.insert(folds, { #lines + 1, #lines + #paragraph.lines })
    end
    vim.list_extend(lines, paragraph.lines)
  end
  local texts = vim.tbl_map(function(line)
    return line.text
  end, lines)
  vim.api.nvim_buf_clear_namespace(buffer, STALE, 0, -1)
  -- Writing the same text again would close the folds that the user has opened.
  if not vim.deep_equal(texts, vim.api.nvim_buf_get_lines(buffer, 0, -1, false)) then
    pane.fill(buffer, texts)
    fold(buffer, folds)
  end
  vim.api.nvim_buf_clear_namespace(buffer, COLOURS, 0, -1)
  for number, line in ipairs(lines) do
    if GROUPS[line.tone] then
      local colour = { end_col = #line.text, hl_group = GROUPS[line.tone] }
      vim.api.nvim_buf_set_extmark(buffer, COLOURS, number - 1, 0, colour)
    end
  end
  vim.keymap.set("n", "<CR>", function()
    local location = lines[vim.fn.line(".")].location
    if type(location) == "table" then
      go_to(location, encoding)
    end
  end, { buffer = buffer, desc = "Go to the block, the cause or the error" })
end

---@param buffer integer
---@param message string
function M.show_error(buffer, message)
  local lines = vim.tbl_map(function(text)
    return { text = text, tone = "delete" }
  end, vim.split(message, "\n"))
  M.show(buffer, { paragraphs = { { isFolded = false, lines = lines } } }, "utf-8")
end

---@param buffer integer
function M.mark_stale(buffer)
  local warning = { { "The server is not running, so this plan may be out of date.", "tfsightStale" } }
  vim.api.nvim_buf_set_extmark(buffer, STALE, 0, 0, { id = 1, virt_lines = { warning } })
end

---@param buffer integer
---@param toggle fun()
function M.on_noise(buffer, toggle)
  vim.keymap.set("n", "gn", toggle, { buffer = buffer, desc = "Fold or unfold the noise" })
end

return M
