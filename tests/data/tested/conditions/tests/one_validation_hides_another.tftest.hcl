run "only_the_first" {
  command = plan
  variables {
    size  = 0
    limit = -1
  }
  expect_failures = [var.size]
}
