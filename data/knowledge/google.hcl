# Google Cloud. docs/knowledge.md has the format.
#
# Checked on 2026-12-27 against:
# - terraform-provider-google at e03b7622 (2026-08-21): resource_storage_bucket.go for what a lifecycle
#   rule sends, resource_storage_bucket_acl.go, tpgresource/utils.go for the case of IAM members, and
#   the resource pages for allowed values and for what each resource owns;
# - Cloud Storage's "Object Lifecycle Management", for the conditions that each action takes.

resource "google_*" {
  twins = { terraform_labels = "labels" }
}

resource "google_storage_bucket" {
  same_as_id = "name"

  allowed "lifecycle_rule.action" {
    argument = "type"
    values   = ["Delete", "SetStorageClass", "AbortIncompleteMultipartUpload"]
  }

  allowed "lifecycle_rule.action" {
    argument = "storage_class"
    values = [
      "STANDARD", "NEARLINE", "COLDLINE", "ARCHIVE", "MULTI_REGIONAL", "REGIONAL", "DURABLE_REDUCED_AVAILABILITY"
    ]
    ignore_case = true
  }

  allowed "lifecycle_rule.condition" {
    argument = "with_state"
    values   = ["LIVE", "ARCHIVED", "ANY"]
  }

  allowed "lifecycle_rule.condition" {
    argument = "matches_storage_class"
    values = [
      "STANDARD", "NEARLINE", "COLDLINE", "ARCHIVE", "MULTI_REGIONAL", "REGIONAL", "DURABLE_REDUCED_AVAILABILITY"
    ]
    ignore_case = true
  }

  check "lifecycle_rule.action" {
    when    = self.type == "SetStorageClass" && (self.storage_class == null || self.storage_class == "")
    blame   = self.type
    message = "a `SetStorageClass` action needs a `storage_class`"
    add     = { storage_class = ["NEARLINE", "COLDLINE", "ARCHIVE", "STANDARD"] }
  }

  check "lifecycle_rule.action" {
    when    = self.type == "Delete" && self.storage_class != null && self.storage_class != ""
    blame   = self.storage_class
    message = "a `Delete` action takes no `storage_class`: this rule deletes objects, and does not move them"
    help    = "to delete only one class, set `matches_storage_class` in the condition"
    remove  = "storage_class"
  }

  check "lifecycle_rule.condition" {
    for_each = ["created_before", "custom_time_before", "noncurrent_time_before"]
    when     = self[each] != null && self[each] != "" && !can(timeadd("${self[each]}T00:00:00Z", "0s"))
    blame    = self[each]
    message  = "`${each}` must be a date of the form YYYY-MM-DD"
  }

  check "lifecycle_rule.condition" {
    for_each = ["age", "days_since_custom_time", "days_since_noncurrent_time", "num_newer_versions"]
    when     = self[each] != null && self[each] < 0
    blame    = self[each]
    message  = "`${each}` cannot be negative"
  }

  check "lifecycle_rule.condition" {
    when     = self.age == 0 && self.send_age_if_zero != true
    versions = ">= 6.0.0"
    blame    = self.age
    message  = "an `age` of 0 is not sent unless `send_age_if_zero` is true, so the rule lacks this condition"
    add      = { send_age_if_zero = true }
  }

  check "lifecycle_rule.condition" {
    for_each = ["days_since_custom_time", "days_since_noncurrent_time", "num_newer_versions"]
    when     = self[each] == 0 && self["send_${each}_if_zero"] != true
    versions = ">= 5.32.0"
    blame    = self[each]
    message  = "a `${each}` of 0 is not sent unless `send_${each}_if_zero` is true, so the rule applies to more objects than it says"
    add      = { "send_${each}_if_zero" = true }
  }

  # resource_storage_bucket.go has those three arguments from v5.32.0 on.
  check "lifecycle_rule.condition" {
    for_each = ["days_since_custom_time", "days_since_noncurrent_time", "num_newer_versions"]
    when     = self[each] == 0
    versions = "< 5.32.0"
    blame    = self[each]
    message  = "a `${each}` of 0 is not sent, so the rule applies to more objects than it says"
    help     = "google 5.32 and later can send it"
  }

  check "lifecycle_rule.condition" {
    when = alltrue([
      for value in self :
      value == null || value == "" || value == "ANY" || value == false || try(length(tolist(value)), 1) == 0
    ])
    versions = ">= 6.0.0"
    message  = "this lifecycle rule comes out with no condition"
    help     = "give it at least one, such as `age`"
  }

  check "lifecycle_rule.condition" {
    when = alltrue([
      for value in self : value == null || value == "" || value == "ANY" || try(length(tolist(value)), 1) == 0
    ])
    versions = "< 6.0.0"
    message  = "this lifecycle rule comes out with no condition, and this provider then sends `age = 0`, which matches every object"
    help     = "give it at least one, such as `age`"
  }

  check "lifecycle_rule" {
    for_each = [
      "created_before", "custom_time_before", "days_since_custom_time", "days_since_noncurrent_time",
      "matches_storage_class", "noncurrent_time_before", "num_newer_versions",
    ]
    when = (
      one(self.action).type == "AbortIncompleteMultipartUpload" &&
      !contains(["null", "\"\"", "0", "[]"], jsonencode(one(self.condition)[each]))
    )
    blame   = one(self.condition)[each]
    message = "`AbortIncompleteMultipartUpload` takes only `age`, `matches_prefix` and `matches_suffix`, not `${each}`"
  }

  sentence "lifecycle_rule" {
    text = join(" ", compact(flatten([for action in self.action : [for condition in self.condition : [
      action.type == "Delete"
      ? "Deletes"
      : action.type == "SetStorageClass"
      ? "Moves to ${action.storage_class}"
      : "Aborts",
      condition.with_state == "LIVE" ? "live" : condition.with_state == "ARCHIVED" ? "noncurrent" : "",
      action.type == "AbortIncompleteMultipartUpload" ? "unfinished uploads" : "objects",
      coalesce(condition.age, 0) > 0 ? "older than ${condition.age} day${condition.age == 1 ? "" : "s"}" : "",
      condition.send_age_if_zero == true && coalesce(condition.age, 0) == 0 ? "of any age" : "",
      try("in ${join(" or ", coalescelist(condition.matches_storage_class))}", ""),
      try("created before ${coalesce(condition.created_before)}", ""),
      try("whose names start with ${join(" or ", coalescelist(condition.matches_prefix))}", ""),
      try("whose names end with ${join(" or ", coalescelist(condition.matches_suffix))}", ""),
      try("whose custom time is before ${coalesce(condition.custom_time_before)}", ""),
      coalesce(condition.days_since_custom_time, 0) > 0
      ? "whose custom time is over ${condition.days_since_custom_time} days ago"
      : "",
      try("that became noncurrent before ${coalesce(condition.noncurrent_time_before)}", ""),
      coalesce(condition.days_since_noncurrent_time, 0) > 0
      ? "that have been noncurrent for ${condition.days_since_noncurrent_time} days"
      : "",
      coalesce(condition.num_newer_versions, 0) > 0
      ? "that have at least ${condition.num_newer_versions} newer version${condition.num_newer_versions == 1 ? "" : "s"}"
      : "",
    ]]])))
  }
}

# A policy sets every role of its parent, and a binding every member of its role.

resource "google_*_iam_policy" "google_*_iam_binding" "google_*_iam_member" {
  owner "the IAM policy of one resource" {
    key = [
      replace(type, "/_(policy|binding|member)$/", ""),
      [
        for name, value in self :
        [name, value]
        if !contains(["id", "etag", "role", "member", "members", "condition", "policy_data", "timeouts"], name)
      ],
    ]
    exclusive = endswith(type, "_policy")
    when      = endswith(type, "_policy") ? can(self.policy_data) && !contains(ignored, "policy_data") : can(self.role)
  }
}

resource "google_*_iam_binding" "google_*_iam_member" {
  owner "the members of one role" {
    key = [
      replace(type, "/_(binding|member)$/", ""),
      [for name, value in self : [name, value] if !contains(["id", "etag", "member", "members", "timeouts"], name)],
    ]
    exclusive   = endswith(type, "_binding")
    holds       = endswith(type, "_binding") ? tolist(self.members) : tolist([self.member])
    ignore_case = true
    when        = can(self.role) && !contains(ignored, "members")
  }
}

# `default_acl` is about new objects, and leaves the bucket's own list alone.
resource "google_storage_bucket_acl" {
  owner "the access list of one bucket" {
    when      = self.predefined_acl != null || self.role_entity != null && !contains(ignored, "role_entity")
    key       = [self.bucket]
    exclusive = true
    holds     = self.role_entity != null ? self.role_entity : tolist([self.predefined_acl])
  }
}

resource "google_storage_bucket_access_control" {
  owner "the access list of one bucket" {
    key       = [self.bucket]
    exclusive = false
    holds     = ["${self.role}:${self.entity}"]
  }
}

resource "google_compute_project_metadata" {
  owner "the metadata of one project" {
    when      = !contains(ignored, "metadata")
    key       = [self.project]
    exclusive = true
    holds     = [for key, value in self.metadata : [key, value]]
  }
}

resource "google_compute_project_metadata_item" {
  owner "the metadata of one project" {
    key       = [self.project]
    exclusive = false
    holds     = [[self.key, self.value]]
  }
}

resource "google_bigquery_dataset" {
  owner "the access list of one dataset" {
    when      = length(self.access) > 0 && !contains(ignored, "access")
    key       = [self.dataset_id, self.project]
    exclusive = true
  }
}

resource "google_bigquery_dataset_access" "google_bigquery_dataset_iam_member" {
  owner "the access list of one dataset" {
    key       = [self.dataset_id, self.project]
    exclusive = false
  }
}

resource "google_dns_record_set" {
  owner "one DNS record set" {
    key       = [self.project, self.managed_zone, self.name, self.type]
    exclusive = true
  }
}
