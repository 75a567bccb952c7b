variable "name" {
  type = string
}

variable "size" {
  type    = number
  default = 1
}

variable "tier" {
  default = "default"
}

variable "zone" {
  default = "default"
}

variable "rule" {
  type    = object({ port = number, protocol = optional(string, "tcp") })
  default = { port = 80 }
}

variable "token" {
  sensitive = true
  default   = "unset"
}

locals {
  label = "${var.name}-${var.size}"
}

resource "terraform_data" "main" {
  input = local.label
}

output "label" {
  value = local.label
}

output "id" {
  value = terraform_data.main.id
}

output "names" {
  value = tolist([var.name])
}
