terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.0.0" }
  }
}

variable "size" {}
variable "unused" { default = 1 }

resource "acme_disk" "a" {
  name = terraform.workspace
  zone = "cold"
  kind = "ssd"
  size = var.size

  snapshot { every = "Week" }
  snapshot { every = "year" }
}

resource "acme_disk" "b" { # tfsight-ignore: service-constraint
  name = "prod"
  zone = "cold"
}

import {
  to = acme_disk.b
  id = "EU/prod"
}

output "reported" {
  value = { a = 1, a = 2 }
}

# tfsight-ignore: undeclared-reference, duplicate-key
output "silenced" {
  value = { a = 1, a = local.absent }
}
