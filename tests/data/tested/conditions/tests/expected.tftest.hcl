run "hides_what_depends_on_it" {
  command = plan
  variables {
    size = -1
  }
  expect_failures = [var.size]
}

run "hides_a_childs_validation" {
  command = plan
  variables {
    name = ""
  }
  expect_failures = [var.name]
}

run "two_variables" {
  command = plan
  variables {
    name = ""
    size = 0
  }
  expect_failures = [var.name, var.size]
}

run "precondition" {
  command = plan
  variables {
    mode = "pre"
  }
  expect_failures = [terraform_data.guarded]
}

run "output" {
  command = plan
  variables {
    mode = "output"
  }
  expect_failures = [output.guarded]
}

run "check" {
  variables {
    mode = "check"
  }
  expect_failures = [check.healthy]
  assert {
    condition     = output.guarded == ["one", "a"]
    error_message = "It does not hold."
  }
}

run "missing_in_an_apply" {
  expect_failures = [var.size]
}

run "missing_in_a_plan" {
  command         = plan
  expect_failures = [var.size]
}

run "is_skipped" {}
