variable "suffix" {
  type    = string
  default = 7
}

variables {
  name     = "file${var.suffix}"
  size     = "2"
  expected = "file7-2"
}

run "file_values" {
  command = plan
  assert {
    condition     = output.label == var.expected && var.size == 2 && local.label == terraform_data.main.input
    error_message = "It does not hold."
  }
  assert {
    condition     = [var.tier, var.zone] == ["module", "tests"]
    error_message = "It does not hold."
  }
}

run "run_values" {
  command = plan
  variables {
    name = upper(var.name)
    rule = { port = "443" }
  }
  assert {
    condition     = output.label == "FILE7-2" && var.rule == { port = 443, protocol = "tcp" }
    error_message = "It does not hold."
  }
}

run "a_list_is_no_tuple" {
  command = plan
  assert {
    condition     = output.names == ["file7"]
    error_message = "It does not hold."
  }
}

run "a_secret_differs" {
  command = plan
  variables {
    token = "first-secret"
  }
  assert {
    condition     = var.token == "second-secret"
    error_message = "It does not hold."
  }
}

run "goes_on_after_a_failure" {
  assert {
    condition     = terraform_data.main.output == "file7-2" && output.id == terraform_data.main.id && output.id != null
    error_message = "It does not hold."
  }
}
