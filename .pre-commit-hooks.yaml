- id: tfsight-check
  name: tfsight check
  description: Report mistakes in Terraform and OpenTofu modules.
  entry: tfsight check
  language: rust
  files: (\.(tf|tofu|tfvars)(\.json)?|\.(tftest|tofutest|tfmock|tfquery|tfcomponent|tfdeploy)\.hcl|\.tftpl|tfsight\.hcl)$
  # A change to a module can break its callers, so the whole repository is checked.
  pass_filenames: false

- id: tfsight-fmt
  name: tfsight fmt
  description: Format Terraform and OpenTofu files.
  entry: tfsight fmt
  language: rust
  files: \.(tf|tofu|tfvars|tftest\.hcl)$
