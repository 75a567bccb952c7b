/* A bucket. */
variable "name" {}

variable "rules" {
  type = list(object({ action = string, age = optional(number, 7) }))
}

locals {
  policy = <<-EOT
    {"name": "${var.name}", "ages": ${jsonencode(var.rules[*].age)}}
  EOT
  notice = templatefile("${path.module}/templates/notice.tftpl", { rules = var.rules })
}

resource "google_storage_bucket" "this" {
  name     = lower(var.name)
  location = try(var.rules.0.age > 1, false) ? "EU" : "US"

  dynamic "lifecycle_rule" {
    for_each = var.rules
    content {
      action { type = lifecycle_rule.value["action"] }
    }
  }

  lifecycle {
    ignore_changes = [labels["owner"]]
  }
}

output "url" {
  value      = "${google_storage_bucket.this.url}/${local.notice}"
  depends_on = [google_storage_bucket.this]
}
