run "waits_for_the_apply" {
  command = plan
  variables {
    mode = "post"
  }
}

run "fails_in_the_apply" {
  variables {
    mode = "post"
  }
  expect_failures = [terraform_data.guarded]
}
