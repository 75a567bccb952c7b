run "first" {
  variables {
    name = "a"
  }
}

run "passes_an_id_on" {
  command   = plan
  state_key = "other"
  variables {
    name = run.first.id
  }
  assert {
    condition     = terraform_data.main.input == "${run.first.id}-1"
    error_message = "It does not hold."
  }
}
