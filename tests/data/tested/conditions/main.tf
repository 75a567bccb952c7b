variable "size" {
  default = 1
  validation {
    condition     = var.size > 0
    error_message = "The size must be positive."
  }
}

variable "limit" {
  default = 5
  validation {
    condition     = var.limit >= var.size
    error_message = "The limit must not be below the size."
  }
}

variable "name" {
  default = "a"
  validation {
    condition     = var.name != ""
    error_message = "The name must not be empty."
  }
}

variable "mode" {
  default = "good"
}

locals {
  unit = ["none", "one", "two"][var.size]
}

resource "terraform_data" "guarded" {
  count = 2
  input = var.mode == "pre" ? tonumber("none") : var.size
  lifecycle {
    precondition {
      condition     = var.mode != "pre"
      error_message = "Not in this mode."
    }
    postcondition {
      condition     = var.mode != "post" || self.output == 9
      error_message = "The output is not nine."
    }
  }
}

module "child" {
  source = "./child"
  name   = var.mode == "child" ? "" : var.name
}

output "guarded" {
  value = [local.unit, module.child.initial]
  precondition {
    condition     = var.mode != "output"
    error_message = "Not in this mode."
  }
}

check "healthy" {
  assert {
    condition     = var.mode == "late" ? terraform_data.guarded[0].output == 1 : var.mode != "check"
    error_message = "It is not healthy."
  }
}
