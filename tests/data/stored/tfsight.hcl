exclude   = ["skipped/**"]
roots     = ["app"]
libraries = ["shared"]
var_files = ["common.tfvars"]
workspace = "prod"
dialect   = "opentofu"
state     = "terraform.tfstate"
schemas   = ["schemas/acme.json"]
knowledge = ["acme.hcl"]

rules {
  unused-declaration = "off"
  duplicate-key      = "error"
}
