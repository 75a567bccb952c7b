terraform {
  backend "s3" {}
}

provider "aws" {
  region = "eu-west-1"
}

variable "stage" {
  type = string
}

variable "subnet_number" {
  type = number
}

data "terraform_remote_state" "network" {
  backend = "s3"
  config = {
    bucket = "acme-state"
    key    = "network.tfstate"
    region = "eu-west-1"
  }
}

locals {
  network = data.terraform_remote_state.network.outputs
  range   = cidrsubnet(local.network.cidr, 8, var.subnet_number)
}

resource "aws_subnet" "shop" {
  vpc_id     = local.network.vpc_id
  cidr_block = local.range
}

module "uploads" {
  source = "../../modules/uploads"

  name      = "acme-shop-${var.stage}"
  retention = { expire_after_day = 30 }
}
