run "sees_only_the_modules_tfvars" {
  command = plan
  variables {
    name = "a"
  }
  assert {
    condition     = var.zone == "module"
    error_message = "It does not hold."
  }
}
