---The plan, in a split that follows the typing.
local pane = require("tfsight.pane")
local report = require("tfsight.report")
local server = require("tfsight.server")

local M = {}

local PAUSE_MILLISECONDS = 150

---@class tfsight.Question
---@field uri string
---@field since? string
---@field state? string
---@field root? string The root to keep to, if it calls the module.
---@field everyRoot? boolean

---The last question, with the root that answered it.
---@type tfsight.Question?
local last

---@param baseline string A state file or a git revision. With none, the last revision stays unless `is_fresh`.
---@param is_fresh boolean
---@return tfsight.Question
function M.question(baseline, is_fresh)
  local kept = not is_fresh and last or {}
  local is_in_a_pane = vim.bo.filetype == "tfsight-plan"
  local question = { uri = is_in_a_pane and last and last.uri or vim.uri_from_bufnr(0), root = kept.root }
  if vim.fn.filereadable(baseline) == 1 then
    question.state = vim.fs.abspath(baseline)
  elseif baseline ~= "" then
    question.since = baseline
  else
    question.since = kept.since
    -- A state is that of one root.
    question.state = kept.uri == question.uri and kept.state or nil
  end
  return question
end

---@param question tfsight.Question
function M.open(question)
  local client = server.client()
  if not client then
    return
  end
  local buffer = pane.open("tfsight://preview")
  local turn, has_noise = 0, false
  last = question

  local function refresh()
    local asked = turn
    -- The server may have been restarted since.
    client = vim.lsp.get_client_by_id(client.id) or vim.lsp.get_clients({ name = "tfsight" })[1] or client
    if client:is_stopped() then
      return report.mark_stale(buffer)
    end
    local argument = vim.tbl_extend("force", question, { lines = true, noise = has_noise })
    server.execute(client, "tfsight.previewReport", argument, function(error, answer)
      if asked ~= turn or not vim.api.nvim_buf_is_valid(buffer) then
        return
      elseif error then
        return report.show_error(buffer, "No preview: " .. error.message)
      end
      question.root = answer.root.path
      report.show(buffer, answer, client.offset_encoding)
    end)
  end

  ---@return boolean? is_closed Which removes the autocommand.
  local function refresh_soon()
    turn = turn + 1
    local scheduled = turn
    vim.defer_fn(function()
      if scheduled == turn and vim.api.nvim_buf_is_valid(buffer) then
        refresh()
      end
    end, PAUSE_MILLISECONDS)
    return not vim.api.nvim_buf_is_valid(buffer)
  end

  local group = vim.api.nvim_create_augroup("tfsight.preview", {})
  vim.api.nvim_create_autocmd({ "LspNotify", "LspDetach", "FocusGained" }, { group = group, callback = refresh_soon })
  vim.api.nvim_create_autocmd("User", { group = group, pattern = "TfsightInputsChanged", callback = refresh_soon })
  report.on_noise(buffer, function()
    has_noise = not has_noise
    refresh()
  end)
  refresh()
end

return M
