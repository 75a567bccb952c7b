run "named" {
  variables {
    rules = [{ action = "x" }]
  }
  assert {
    condition = output.url != run.named.url
  }
}
