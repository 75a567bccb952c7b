vim.filetype.add({
  extension = { tf = "terraform", tofu = "terraform", tftpl = "terraform-template" },
  pattern = {
    [".*%.tftest%.hcl"] = "terraform",
    [".*%.tofutest%.hcl"] = "terraform",
    [".*%.tfmock%.hcl"] = "terraform",
    [".*%.tfquery%.hcl"] = "terraform",
    [".*%.tfcomponent%.hcl"] = "terraform",
    [".*%.tfdeploy%.hcl"] = "terraform",
  },
})

vim.api.nvim_create_user_command("TfsightPreview", function(command)
  require("tfsight.preview").open(require("tfsight.preview").question(command.args, command.bang))
end, {
  bang = true,
  nargs = "?",
  complete = "file",
  desc = "Preview the plan, against a git revision or a state file if one is given; with !, forget the last",
})

vim.api.nvim_create_user_command("TfsightExplain", function(command)
  require("tfsight.explain").open(command.args, command.line1, command.line2)
end, {
  nargs = "?",
  range = "%",
  complete = "file",
  desc = "Explain the plan in a file, or in this buffer's lines",
})

vim.api.nvim_create_user_command("TfsightStatus", function()
  require("tfsight.status").open()
end, { desc = "Say what tfsight makes of this module, and why" })

vim.api.nvim_create_user_command("TfsightFetch", function(command)
  -- The server shows the progress, and says how it went.
  require("tfsight.server").ask("tfsight.fetch", { refresh = command.bang }, function() end)
end, { bang = true, desc = "Download remote modules and providers; with !, also what may have moved" })

vim.api.nvim_create_user_command("TfsightEnvironment", function(command)
  require("tfsight.inputs").choose_environment(command.args)
end, { nargs = "?", desc = "Choose the environment that values and the preview are shown for" })

vim.api.nvim_create_user_command("TfsightInputs", function()
  require("tfsight.inputs").choose_var_file()
end, { desc = "Choose the tfvars file that values are shown for" })

vim.api.nvim_create_user_command("TfsightWorkspace", function(command)
  require("tfsight.inputs").choose_workspace(command.args)
end, { nargs = "?", desc = "Set terraform.workspace; with no name, leave it open" })

-- Neovim passes over a server that is not installed without a word.
vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("tfsight", {}),
  pattern = { "terraform", "terraform-vars" },
  callback = function()
    local problem = vim.lsp.is_enabled("tfsight") and require("tfsight.server").why_missing()
    if problem then
      vim.notify_once(problem, vim.log.levels.ERROR)
    end
  end,
})
