run "is_unexpected" {
  command = plan
  variables {
    mode = "check"
  }
}
