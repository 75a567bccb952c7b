variables {
  name = "shop"
}

run "setup" {
  module {
    source = "./tests/setup"
  }
  assert {
    condition     = output.place == "tests/setup" && output.greeting == "hello"
    error_message = "It does not hold."
  }
}

run "uses_it" {
  command = plan
  variables {
    name = run.setup.upper
  }
  assert {
    condition     = output.label == "SHOP-1" && run.setup.upper == var.name
    error_message = "It does not hold."
  }
}

run "reads_a_plan" {
  command = plan
  variables {
    name = run.uses_it.label
  }
}

run "reads_what_a_plan_lacks" {
  command = plan
  variables {
    name = run.uses_it.id
  }
}

run "is_skipped" {
  command = plan
}
