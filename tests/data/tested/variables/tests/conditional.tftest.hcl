run "a_dead_branch_that_fails_still_decides_the_type" {
  command = plan
  variables {
    name = "a"
  }
  assert {
    condition     = (false ? { a = output.names[1] } : { a = "1", b = "2" }) == tomap({ a = "1", b = "2" })
    error_message = "It does not hold."
  }
  assert {
    condition     = (false ? [output.names[1], "x"] : ["1"]) == tolist(["1"])
    error_message = "It does not hold."
  }
}
