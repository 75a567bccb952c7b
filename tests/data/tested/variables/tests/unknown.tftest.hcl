run "asserts_an_id_in_a_plan" {
  command = plan
  variables {
    name = "a"
  }
  assert {
    condition     = output.id != ""
    error_message = "It does not hold."
  }
}
