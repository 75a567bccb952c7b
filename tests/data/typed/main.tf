variable "teams" {
  type    = list(string)
  default = ["équipe", "ops"]
}

module "bucket" {
  source = "./bucket"
  count  = length(var.teams)
  name   = "${var.teams[count.index]}-📦"
  rules  = [{ action = "Delete", age = 30 }]
}

moved {
  from = module.old
  to   = module.bucket
}

output "urls" {
  value = { for i, b in module.bucket : i => b.url if b.url != null }
}
