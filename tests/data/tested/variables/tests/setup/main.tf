variable "name" {}

output "upper" {
  value = upper(var.name)
}

output "place" {
  value = path.module
}

output "greeting" {
  value = trimspace(file("tests/setup/greeting.txt"))
}
