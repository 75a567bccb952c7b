---Whether a buffer of a file type that other tools share is Terraform's.
---@param buffer integer
---@return boolean
local function is_ours(buffer)
  local name, filetype = vim.api.nvim_buf_get_name(buffer), vim.bo[buffer].filetype
  if filetype == "json" then
    local kinds = { "tf", "tofu", "tfvars", "tftest", "tofutest", "tfmock", "tfquery", "tfcomponent", "tfdeploy" }
    return vim.list_contains(kinds, name:match("%.(%w+)%.json$"))
  elseif filetype == "smarty" then
    return vim.fs.root(buffer, function(file)
      return vim.endswith(file, ".tf")
    end) ~= nil
  end
  return true
end

---A fetched module belongs to the server that led to it.
---@param buffer integer
---@return string?
local function root_of_fetched(buffer)
  local client = vim.lsp.get_clients({ name = "tfsight" })[1]
  return client and vim.api.nvim_buf_get_name(buffer):find("tfsight/fetched/", 1, true) and client.root_dir or nil
end

---The repository, so that a module's callers are seen; else the working directory, if the file is in it.
---@param buffer integer
---@return string?
local function root_of(buffer)
  local name, here = vim.api.nvim_buf_get_name(buffer), vim.fn.getcwd()
  local is_project = here ~= vim.uv.os_homedir() and vim.fs.dirname(here) ~= here
  return vim.fs.root(buffer, ".git") or (is_project and vim.fs.relpath(here, name) and here or nil)
end

---@type vim.lsp.Config
return {
  cmd = { "tfsight", "serve" },
  filetypes = {
    "terraform",
    "terraform-vars",
    "terraform-template",
    "opentofu",
    "opentofu-vars",
    "hcl",
    "json",
    "smarty",
  },
  root_dir = function(buffer, start)
    if is_ours(buffer) then
      start(root_of_fetched(buffer) or root_of(buffer))
    end
  end,
  commands = {
    ["tfsight.openPreview"] = function(command)
      require("tfsight.preview").open(command.arguments[1] --[[@as tfsight.Question]])
    end,
    ["tfsight.refactor"] = function(command, context)
      require("tfsight.refactor").run(command, context)
    end,
    ["tfsight.showReferences"] = function(command, context)
      local encoding = assert(vim.lsp.get_client_by_id(context.client_id)).offset_encoding
      local items = vim.lsp.util.locations_to_items(command.arguments[3] --[[@as lsp.Location[] ]], encoding)
      vim.fn.setqflist({}, " ", { title = "References", items = items })
      vim.cmd("botright copen")
    end,
  },
  on_attach = function(_, buffer)
    if vim.g.tfsight_code_lens ~= false and vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end,
  on_exit = function(code, signal)
    if code ~= 0 or (signal ~= 0 and signal ~= vim.uv.constants.SIGTERM) then
      vim.schedule(function()
        local message = "tfsight stopped unexpectedly. `:edit` starts it again; its log is %s"
        vim.notify(message:format(vim.lsp.log.get_filename()), vim.log.levels.ERROR)
      end)
    end
  end,
}
