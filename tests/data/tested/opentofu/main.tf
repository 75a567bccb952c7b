variable "length" {
  default = 2
  validation {
    condition     = var.length > 0
    error_message = "The length must be positive."
  }
}

resource "random_pet" "name" {
  length = var.length
}

output "name" {
  value = random_pet.name.id
}
