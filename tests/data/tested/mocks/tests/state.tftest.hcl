mock_provider "aws" {}

mock_provider "aws" {
  alias = "replica"
}

run "first" {
  assert {
    condition     = aws_subnet.zone["a"].vpc_id == output.vpc && aws_subnet.zone["a"].id != aws_subnet.zone["b"].id
    error_message = "It does not hold."
  }
}

run "a_plan_knows_the_state" {
  command = plan
  variables {
    stage = "ignored"
  }
  assert {
    condition     = output.vpc == run.first.vpc && aws_vpc.main.tags.Stage == "test" && data.aws_vpc.read_back.arn != ""
    error_message = "It does not hold."
  }
}

run "an_update_keeps_the_id_and_triggers_a_replacement" {
  variables {
    range = "10.1.0.0/16"
  }
  assert {
    condition     = output.vpc == run.first.vpc && aws_vpc.main.cidr_block == "10.1.0.0/16" && output.web != run.first.web
    error_message = "It does not hold."
  }
}

run "replaced" {
  plan_options {
    replace = [aws_vpc.main]
  }
  assert {
    condition     = output.vpc != run.first.vpc
    error_message = "It does not hold."
  }
}

run "another_state" {
  state_key = "other"
  assert {
    condition     = output.vpc == run.replaced.vpc
    error_message = "It does not hold."
  }
}

run "a_deferred_read" {
  command   = plan
  state_key = "empty"
  assert {
    condition     = data.aws_vpc.read_back.arn != ""
    error_message = "It does not hold."
  }
}
