terraform {
  required_providers {
    aws = {
      source                = "hashicorp/aws"
      configuration_aliases = [aws.replica]
    }
  }
}

variable "range" {
  default = "10.0.0.0/16"
}

variable "stage" {
  default = "test"
}

variable "with_policy" {
  default = false
}

data "aws_region" "own" {}

data "aws_region" "replica" {
  provider = aws.replica
}

resource "aws_vpc" "main" {
  cidr_block = var.range
  tags       = { Stage = var.stage }
  lifecycle {
    ignore_changes = [tags["Stage"]]
  }
}

resource "aws_subnet" "zone" {
  for_each   = { a = 0, b = 1 }
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(var.range, 8, each.value)
}

data "aws_vpc" "read_back" {
  id = aws_vpc.main.id
}

resource "aws_instance" "web" {
  ami           = "ami-0123456789abcdef0"
  instance_type = "t3.micro"
  root_block_device {
    encrypted = true
  }
  lifecycle {
    replace_triggered_by = [aws_vpc.main.cidr_block]
  }
}

resource "aws_iam_policy" "read" {
  count  = var.with_policy ? 1 : 0
  policy = data.aws_iam_policy_document.read.json
}

data "aws_iam_policy_document" "read" {}

module "queue" {
  source = "./queue"
  count  = 2
}

output "vpc" {
  value = aws_vpc.main.id
}

output "web" {
  value = aws_instance.web.id
}
