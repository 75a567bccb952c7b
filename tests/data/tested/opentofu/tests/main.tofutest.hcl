mock_provider "random" {
  mock_resource "random_pet" {
    defaults = { id = "calm-otter" }
  }
}

run "a_plan_has_the_mocks_values" {
  command = plan
  assert {
    condition     = output.name == "calm-otter"
    error_message = "It does not hold."
  }
}

run "expected" {
  command = plan
  variables {
    length = 0
  }
  expect_failures = [var.length]
}

run "overridden" {
  override_resource {
    target = random_pet.name
    values = { id = "bold-heron" }
  }
  assert {
    condition     = output.name == "calm-otter"
    error_message = "It does not hold."
  }
}

run "asks_the_mock_anew" {
  assert {
    condition     = output.name == "calm-otter"
    error_message = "It does not hold."
  }
}
