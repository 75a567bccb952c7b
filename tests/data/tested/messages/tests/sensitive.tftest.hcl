run "cannot_be_expected" {
  command = plan
  variables {
    token = "bad"
  }
  expect_failures = [var.token]
}
