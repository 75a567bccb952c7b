mock_provider "aws" {
  source = "./tests/shared"
  mock_resource "aws_vpc" {
    defaults = { id = "vpc-inline", cidr_block = "ignored" }
  }
  mock_resource "aws_instance" {
    defaults = { root_block_device = { volume_size = 8 } }
  }
}

mock_provider "aws" {
  alias           = "replica"
  override_during = plan
  mock_resource "aws_vpc" {
    defaults = { id = "vpc-replica" }
  }
}

override_resource {
  target = aws_subnet.zone["b"]
  values = { id = "subnet-b" }
}

run "plan" {
  command = plan
  assert {
    condition     = data.aws_region.own.region == "from-the-file" && length(data.aws_region.replica.region) == 8
    error_message = "It does not hold."
  }
  assert {
    condition     = aws_vpc.main.enable_dns_support == null && aws_subnet.zone["b"].cidr_block == "10.0.1.0/24"
    error_message = "It does not hold."
  }
}

run "swapped_providers" {
  command = plan
  providers = {
    aws         = aws.replica
    aws.replica = aws
  }
  assert {
    condition     = output.vpc == "vpc-replica" && data.aws_region.replica.region == "from-the-file"
    error_message = "It does not hold."
  }
}

run "override_during_the_plan" {
  command = plan
  override_resource {
    target          = aws_vpc.main
    override_during = plan
    values          = { id = "vpc-early" }
  }
  override_module {
    target  = module.queue[1]
    outputs = { url = "https://example.com/queue" }
  }
  assert {
    condition     = aws_subnet.zone["a"].vpc_id == "vpc-early" && aws_vpc.main.enable_dns_hostnames == false
    error_message = "It does not hold."
  }
  assert {
    condition     = module.queue[1].url == "https://example.com/queue" && module.queue[1].arn == null
    error_message = "It does not hold."
  }
}

run "apply" {
  override_resource {
    target = module.queue[0].aws_sqs_queue.this
    values = { url = "first" }
  }
  override_data {
    target = data.aws_vpc.read_back
    values = { owner_id = 123456789012 }
  }
  assert {
    condition     = output.vpc == "vpc-inline" && aws_vpc.main.cidr_block == "10.0.0.0/16" && aws_subnet.zone["b"].id == "subnet-b"
    error_message = "It does not hold."
  }
  assert {
    condition     = aws_instance.web.root_block_device[0].volume_size == 8 && aws_instance.web.root_block_device[0].iops == 0
    error_message = "It does not hold."
  }
  assert {
    condition     = module.queue[0].url == "first" && module.queue[1].url != "first"
    error_message = "It does not hold."
  }
  assert {
    condition     = data.aws_vpc.read_back.owner_id == "123456789012" && length(data.aws_vpc.read_back.cidr_block_associations) == 0
    error_message = "It does not hold."
  }
}

run "a_random_string_is_no_arn" {
  assert {
    condition     = startswith(aws_vpc.main.arn, "arn:")
    error_message = "It does not hold."
  }
}

run "a_random_string_is_no_policy" {
  command = plan
  variables {
    with_policy = true
  }
}
