run "misspells_an_attribute" {
  variables {
    name = "a"
  }
  assert {
    condition     = terraform_data.main.inptu == "a-1"
    error_message = "It does not hold."
  }
}
