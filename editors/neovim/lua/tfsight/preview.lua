---The plan, in a split that follows the typing.
local pane = require("tfsight.pane")
local server = require("tfsight.server")

local M = {}

local PAUSE_MILLISECONDS = 150

---@class tfsight.Question
---@field uri string
---@field since? string
---@field state? string

---@class tfsight.Outline
---@field summary string
---@field resources { diff: string, location?: lsp.Location }[]
---@field sections { title: string, text: string }[]

---@param baseline string A state file, a git revision or nothing.
---@return tfsight.Question
function M.question(baseline)
  local question = { uri = vim.uri_from_bufnr(0) }
  if vim.fn.filereadable(baseline) == 1 then
    question.state = vim.fs.abspath(baseline)
  elseif baseline ~= "" then
    question.since = baseline
  end
  return question
end

---@param outline tfsight.Outline
---@return string[] lines
---@return table<integer, lsp.Location> sources By line.
local function lay_out(outline)
  local lines, sources = { outline.summary }, {}
  ---@param text string
  ---@param source lsp.Location?
  local function add(text, source)
    for line in vim.gsplit("\n" .. vim.trim(text), "\n") do
      table.insert(lines, line)
      sources[#lines] = source
    end
  end
  for _, resource in ipairs(outline.resources) do
    add(resource.diff, resource.location)
  end
  for _, section in ipairs(outline.sections) do
    add(section.title .. ":\n" .. section.text)
  end
  return lines, sources
end

---@param question tfsight.Question
function M.open(question)
  local client = server.client()
  if not client then
    return
  end
  local code_window, buffer = vim.api.nvim_get_current_win(), pane.open("tfsight://preview")
  local sources, turn = {}, 0

  local function refresh()
    local asked = turn
    -- The server may have been restarted since.
    client = vim.lsp.get_client_by_id(client.id) or vim.lsp.get_clients({ name = "tfsight" })[1] or client
    server.execute(client, "tfsight.previewOutline", question, function(error, outline)
      if asked == turn and vim.api.nvim_buf_is_valid(buffer) then
        local lines = error and vim.split("No preview: " .. error.message, "\n")
        if not lines then
          lines, sources = lay_out(outline)
        end
        pane.fill(buffer, lines)
      end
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
  vim.api.nvim_create_autocmd({ "LspNotify", "FocusGained" }, { group = group, callback = refresh_soon })
  vim.api.nvim_create_autocmd("User", { group = group, pattern = "TfsightInputsChanged", callback = refresh_soon })
  vim.keymap.set("n", "<CR>", function()
    local source = sources[vim.fn.line(".")]
    if source then
      vim.fn.win_gotoid(code_window)
      vim.lsp.util.show_document(source, client.offset_encoding)
    end
  end, { buffer = buffer, desc = "Go to the block" })
  refresh()
end

return M
