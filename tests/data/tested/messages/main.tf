variable "token" {
  sensitive = true
  default   = "good"
  validation {
    condition     = var.token == "good"
    error_message = "${var.token} is not good."
  }
}

variable "name" {
  default = "a"
}

output "name" {
  value = var.name
  precondition {
    condition     = var.name != "b"
    error_message = "The name is ${var.name}."
  }
}
