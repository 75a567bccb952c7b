variable "name" {
  validation {
    condition     = length(var.name) > 0
    error_message = "The name must not be empty."
  }
}

output "initial" {
  value = regex("^.", var.name)
}
