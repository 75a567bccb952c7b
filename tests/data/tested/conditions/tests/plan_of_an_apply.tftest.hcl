run "cannot_be_expected" {
  variables {
    size = 0
  }
  expect_failures = [var.size]
}
