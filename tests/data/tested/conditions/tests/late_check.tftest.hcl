run "holds_in_an_apply" {
  state_key = "applied"
  variables {
    mode = "late"
  }
}

run "is_open_in_a_plan" {
  command = plan
  variables {
    mode = "late"
  }
}
