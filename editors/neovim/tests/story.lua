-- Run in a copy of the bucket-lifecycle example: nvim --clean --headless -l story.lua
vim.opt.runtimepath:append(vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0]))))
vim.cmd("runtime plugin/tfsight.lua")
vim.lsp.enable("tfsight")

local function await(what, condition)
  assert(vim.wait(30000, condition, 20), "waited in vain for " .. what)
  print("ok: " .. what .. "\n")
end

local function text_of(name)
  return table.concat(vim.fn.getbufline(name, 1, "$"), "\n")
end

local function go_to(file, pattern)
  vim.cmd.drop(vim.fn.fnameescape(file))
  assert(vim.wait(30000, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end))
  vim.cmd("1")
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function problems()
  return vim.diagnostic.get(nil, { severity = { min = vim.diagnostic.severity.WARN } })
end

local function count(code)
  return #vim.tbl_filter(function(found)
    return found.code == code
  end, problems())
end

-- Applies the preferred fix of the first diagnostic with this code, and sees one fewer.
local function fix(code)
  local before = count(code)
  local found = vim.iter(problems()):find(function(found)
    return found.code == code
  end)
  go_to(vim.api.nvim_buf_get_name(found.bufnr), ".")
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.isPreferred and action.diagnostics[1].code == code
    end,
  })
  await("a fix to remove a " .. code, function()
    return count(code) < before
  end)
end

go_to("main.tf", "age_days")
await("the diagnostics", function()
  return count("lookup-on-iterator") == 3 and count("dropped-attribute") == 1
end)

vim.cmd.TfsightPreview()
await("the preview", function()
  return text_of("tfsight://preview"):match("module%.uploads")
end)
assert(not text_of("tfsight://preview"):match("age += 30"))

fix("dropped-attribute")
for _ = 1, 3 do
  fix("lookup-on-iterator")
end
await("the preview to follow the unsaved fixes", function()
  return text_of("tfsight://preview"):match("module%.uploads.*age += 30")
end)

go_to("modules/bucket/main.tf", [[var\.\zsname]])
vim.lsp.buf.hover()
await("the hover", function()
  local window = vim.b.lsp_floating_preview
  return window and text_of(vim.api.nvim_win_get_buf(window)):match('"example%-uploads" # module%.uploads')
end)

go_to("modules/bucket/main.tf", "this")
vim.lsp.buf.rename("bucket")
await("the rename to write a moved block, and the preview to show it", function()
  return text_of("%"):match("moved {%s+from = google_storage_bucket%.this")
    and text_of("tfsight://preview"):match("google_storage_bucket%.bucket")
end)

go_to("modules/bucket/variables.tf", "name")
await("code lenses", function()
  return vim.inspect(vim.lsp.codelens.get({ bufnr = 0 })):match("1 reference")
end)

vim.fn.win_gotoid(vim.fn.bufwinid("tfsight://preview"))
vim.fn.search("will be created")
vim.api.nvim_feedkeys(vim.keycode("<CR>"), "x", false)
assert(vim.fn.getline("."):match("^resource"), "<CR> in the preview leads to the block")

vim.fn.writefile(vim.split([[
  # terraform_data.a will be updated in-place
  ~ resource "terraform_data" "a" {
      ~ input = "a" -> "b"
    }
  # aws_sqs_queue.q will be updated in-place
  ~ resource "aws_sqs_queue" "q" {
      - delay_seconds = 0 -> null
    }
]], "\n"), "plan.txt")
vim.cmd.TfsightExplain("plan.txt")
await("the explanation", function()
  return text_of("tfsight://explanation"):match("terraform_data%.a")
end)
vim.fn.win_gotoid(vim.fn.bufwinid("tfsight://explanation"))
assert(not text_of("%"):match("delay_seconds = 0"))
vim.api.nvim_feedkeys("gn", "x", false)
await("its noise to unfold", function()
  return text_of("%"):match("delay_seconds = 0")
end)
vim.cmd.close()

vim.fn.mkdir("notes")
local notes = { 'resource "terraform_data" "a" { input = "- one\\n- two\\n" }', 'output "o" { value = 1 }' }
vim.fn.writefile(notes, "notes/main.tf")
go_to("notes/main.tf", "resource")
vim.cmd.TfsightPreview()
await("another root's preview", function()
  return text_of("tfsight://preview"):match("%- one")
end)
vim.fn.win_execute(vim.fn.bufwinid("tfsight://preview"), "call cursor(1, 1)")
vim.api.nvim_win_call(vim.fn.bufwinid("tfsight://preview"), function()
  local function colours(pattern)
    return vim.inspect(vim.inspect_pos(0, vim.fn.search(pattern, "n") - 1, 0).extmarks)
  end
  assert(colours("resource"):match("tfsightCreated") and not colours("- one"):match("tfsight"), "colours by change")
  assert(vim.fn.foldclosed(vim.fn.search("Outputs", "n")) > 0, "outputs are folded")
end)
go_to("main.tf", "module")

vim.cmd.TfsightStatus()
await("the status", function()
  return text_of("tfsight://status"):match("hashicorp/google: the bundled schema")
end)

vim.fn.mkdir("split")
vim.fn.writefile({ 'resource "terraform_data" "a" {}', 'output "id" { value = terraform_data.a.id }' }, "split/main.tf")
go_to("split/main.tf", "resource")
---@diagnostic disable-next-line: duplicate-set-field
vim.ui.input = function(_, answer)
  answer("core")
end
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title == "Extract to a new module"
  end,
})
await("an extracted module", function()
  return text_of("%"):match("module.core.a_id") and text_of("modules/core/outputs.tf"):match("terraform_data.a.id")
end)
go_to("split/modules/core/main.tf", "resource")
vim.lsp.buf.incoming_calls()
await("its caller in the call hierarchy", function()
  return vim.inspect(vim.fn.getqflist()):match('text = "split"')
end)
vim.cmd.cclose()

vim.fn.mkdir("untyped")
vim.fn.writefile({ 'variable "n" {}', 'resource "random_pet" "a" { length = var.n }' }, "untyped/main.tf")
go_to("untyped/main.tf", "variable")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title == "Write the type from its uses" and not action.edit
  end,
})
await("a refactor that the editor resolves", function()
  return text_of("%"):match("type = number")
end)

vim.fn.mkdir("staged/envs", "p")
vim.fn.writefile({ 'variable "size" {}', 'output "size" { value = var.size }' }, "staged/main.tf")
vim.fn.writefile({ "size = 11" }, "staged/envs/dev.tfvars")
vim.fn.writefile({ "size = 22" }, "staged/envs/prod.tfvars")
local function hovered()
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return vim.inspect(client:request_sync("textDocument/hover", place))
end
go_to("staged/main.tf", [[var\.\zssize]])
await("a value for each environment", function()
  return hovered():match("11 # dev.*22 # prod")
end)
vim.cmd.TfsightEnvironment("prod")
await("the value of the chosen one", function()
  return hovered():match("= 22") and not hovered():match("11")
end)

local function is_unchecked()
  return vim.inspect(vim.diagnostic.get(0)):match("not installed")
end
local function call_remote(ref)
  vim.fn.mkdir(ref)
  local source = ('  source = "git::file://%s?ref=%s"'):format(vim.env.REMOTE_MODULE, ref)
  vim.fn.writefile({ 'module "remote" {', source, '  nmae   = "a"', "}" }, ref .. "/main.tf")
  go_to(ref .. "/main.tf", "git::")
  await("a hint at a remote module", is_unchecked)
end
call_remote("v1")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title:match("^Fetch")
  end,
})
await("the quick fix to fetch it", function()
  return count("unknown-argument") == 1
end)
call_remote("v2")
vim.cmd.TfsightFetch()
await("the command to fetch it", function()
  return count("unknown-argument") == 2
end)
vim.lsp.buf.definition()
await("its definition, read-only and with the same server", function()
  return text_of("%"):match('variable "name"') and vim.bo.readonly and #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)
assert(#vim.lsp.get_clients() == 1)

local filetypes = { ["new.tf"] = "terraform", ["a.tofu"] = "terraform", ["a.tftpl"] = "terraform-template" }
for _, kind in ipairs({ "tftest", "tfmock", "tfquery", "tfcomponent", "tfdeploy" }) do
  filetypes[("a.%s.hcl"):format(kind)] = "terraform"
end
for name, filetype in pairs(filetypes) do
  assert(vim.filetype.match({ filename = name }) == filetype, name)
end
vim.cmd.checkhealth("tfsight")
await("a clean bill of health", function()
  return text_of("%"):match("The server is enabled") and not text_of("%"):match("ERROR")
end)

vim.cmd.tabclose()
vim.lsp.get_clients({ name = "tfsight" })[1]:stop()
await("the preview to be marked as stale", function()
  local marks = vim.api.nvim_buf_get_extmarks(vim.fn.bufnr("tfsight://preview"), -1, 0, -1, { details = true })
  return vim.inspect(marks):match("out of date")
end)

local said = ""
vim.notify = function(message)
  said = said .. message
end
vim.lsp.config("tfsight", { cmd = { "no-such-tfsight" } })
vim.cmd("new missing.tf")
await("a word about a missing server", function()
  return said:match("was not found")
end)
vim.lsp.config("tfsight", { cmd = { "sh", "-c", "read -r request; exit 3" } })
vim.cmd("new " .. vim.fn.tempname() .. ".tf")
await("a word about a server that died", function()
  return said:match("stopped unexpectedly")
end)
