# Amazon Web Services. docs/knowledge.md has the format.
#
# Checked on 2026-12-27 against:
# - the S3 API model of botocore 1.43.67 (2026-08-07), for the values and limits of lifecycle rules.
#   Since 1.43.50 it has no minimum age for a move to STANDARD_IA or ONEZONE_IA;
# - the S3 User Guide, "Transitioning objects", for the order of moves and the time between two;
# - the CloudFormation reference for a bucket's `Rule`, for expiring after a move, mixing dates with
#   days, and delete markers under a tag filter;
# - the ECS model of botocore 1.45.9 and the ECS rules of cfn-lint 1.64.0, on 2026-12-29, for Fargate;
# - the provider's resource pages, as pulumi-aws 7.51.1 carries them, for what each resource owns.
# They do not say that a storage class cannot repeat in a rule, which is unconfirmed; or that a tag filter
# rules out aborting uploads, which rests on refusals that users of S3 have reported.

resource "aws_s3_bucket_lifecycle_configuration" {
  allowed "rule" {
    argument = "status"
    values   = ["Enabled", "Disabled"]
  }

  allowed "rule.transition" {
    argument = "storage_class"
    values   = ["STANDARD_IA", "ONEZONE_IA", "INTELLIGENT_TIERING", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE"]
  }

  allowed "rule.noncurrent_version_transition" {
    argument = "storage_class"
    values   = ["STANDARD_IA", "ONEZONE_IA", "INTELLIGENT_TIERING", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE"]
  }

  check "" {
    for_each = self.rule
    when     = length([for other in self.rule : 1 if other.id == each.id]) > 1
    blame    = each.id
    message  = "two rules of one bucket cannot have the same `id`"
  }

  check "rule" {
    when = (
      length(self.expiration) +
      length(self.transition) +
      length(self.noncurrent_version_expiration) +
      length(self.noncurrent_version_transition) +
      length(self.abort_incomplete_multipart_upload) == 0
    )
    message = "this lifecycle rule comes out with no action"
  }

  check "rule" {
    for_each = self.transition
    when     = one(self.expiration).days > 0 && each.days >= one(self.expiration).days
    blame    = one(self.expiration).days
    message  = "objects expire after ${one(self.expiration).days} days, but move to ${each.storage_class} after ${each.days}: they must expire later"
  }

  check "rule" {
    for_each = self.transition
    when     = timecmp(each.date, one(self.expiration).date) >= 0
    blame    = one(self.expiration).date
    message  = "objects must expire later than they move to ${each.storage_class}"
  }

  check "rule" {
    for_each = self.noncurrent_version_transition
    when     = each.noncurrent_days >= one(self.noncurrent_version_expiration).noncurrent_days
    blame    = one(self.noncurrent_version_expiration).noncurrent_days
    message  = "noncurrent versions must expire later than they move to ${each.storage_class}, after ${each.noncurrent_days} days"
  }

  check "rule" {
    for_each = self.transition
    when = (
      each.date != null &&
      anytrue([for other in concat(tolist(self.transition)[*].days, self.expiration[*].days) : coalesce(other, 0) > 0])
    )
    blame   = each.date
    message = "one rule cannot mix `date` and `days`"
  }

  check "rule" {
    for_each = self.transition
    when     = each.days > 0 && one(self.expiration).date != null
    blame    = one(self.expiration).date
    message  = "one rule cannot mix `date` and `days`"
  }

  check "rule" {
    for_each = self.transition
    when     = length([for other in self.transition : 1 if other.storage_class == each.storage_class]) > 1
    blame    = each.storage_class
    message  = "one rule can move objects to ${each.storage_class} only once"
  }

  # Objects only move down this list.
  check "rule" {
    for_each = setproduct(self.transition, self.transition)
    when = each[0].days >= each[1].days && (
      index(
        ["STANDARD_IA", "INTELLIGENT_TIERING", "ONEZONE_IA", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE"],
        each[0].storage_class
      ) <
      index(
        ["STANDARD_IA", "INTELLIGENT_TIERING", "ONEZONE_IA", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE"],
        each[1].storage_class
      )
    )
    blame   = each[1].days
    message = "objects must move to ${each[1].storage_class} later than to ${each[0].storage_class}"
  }

  check "rule" {
    for_each = setproduct(self.transition, self.transition)
    when = (
      contains(["STANDARD_IA", "ONEZONE_IA"], each[0].storage_class) &&
      each[1].days > each[0].days &&
      each[1].days < each[0].days + 30
    )
    blame   = each[1].days
    message = "objects must stay in ${each[0].storage_class} for at least 30 days before they move to ${each[1].storage_class}"
  }

  check "rule" {
    when = (
      (length(one(self.filter).tag) > 0 || try(length(one(one(self.filter).and).tags), 0) > 0) &&
      length(self.abort_incomplete_multipart_upload) > 0
    )
    blame   = one(self.abort_incomplete_multipart_upload).days_after_initiation
    message = "a rule that filters by tags cannot abort multipart uploads"
    help    = "give `abort_incomplete_multipart_upload` a rule of its own"
  }

  check "rule" {
    when = (
      (length(one(self.filter).tag) > 0 || try(length(one(one(self.filter).and).tags), 0) > 0) &&
      one(self.expiration).expired_object_delete_marker == true
    )
    blame   = one(self.expiration).expired_object_delete_marker
    message = "a rule that filters by tags cannot remove expired delete markers"
  }

  check "rule.filter" {
    when = (
      length([
        for name in ["prefix", "object_size_greater_than", "object_size_less_than"] :
        1
        if self[name] != null && self[name] != ""
      ]) +
      length(self.tag) +
      length(self.and) > 1
    )
    message = "a filter takes only one condition"
    help    = "put several in an `and` block"
  }

  check "rule.filter.and" {
    when    = self.object_size_less_than > 0 && self.object_size_greater_than >= self.object_size_less_than
    blame   = self.object_size_less_than
    message = "`object_size_less_than` must be more than `object_size_greater_than`"
  }

  check "rule.expiration" {
    when    = self.expired_object_delete_marker == true && (coalesce(self.days, 0) > 0 || self.date != null)
    blame   = self.expired_object_delete_marker
    message = "`expired_object_delete_marker` cannot be used together with `days` or `date`"
    help    = "an expiration by days removes expired delete markers anyway"
    remove  = "expired_object_delete_marker"
  }

  check "rule.expiration" {
    when    = self.days < 1 && self.date == null && self.expired_object_delete_marker != true
    blame   = self.days
    message = "an expiration needs at least 1 day"
  }

  check "rule.noncurrent_version_expiration" {
    when    = self.noncurrent_days < 1
    blame   = self.noncurrent_days
    message = "`noncurrent_days` must be at least 1"
  }

  check "rule.noncurrent_version_expiration" {
    when    = self.newer_noncurrent_versions > 100
    blame   = self.newer_noncurrent_versions
    message = "100 newer versions can be kept at most"
  }

  check "rule.expiration" {
    when    = self.date != null && self.days > 0
    blame   = self.date
    message = "`date` and `days` cannot both be set"
  }

  check "rule.expiration" {
    when = (
      self.date != null &&
      self.date != "" &&
      !can(regex("T00:00:00Z$", timeadd(replace(self.date, "+00:00", "Z"), "0s")))
    )
    blame   = self.date
    message = "`date` must be a midnight in UTC, of the form YYYY-MM-DDT00:00:00Z"
  }

  check "rule.transition" {
    when    = self.date != null && self.days > 0
    blame   = self.date
    message = "`date` and `days` cannot both be set"
  }

  check "rule.transition" {
    when = (
      self.date != null &&
      self.date != "" &&
      !can(regex("T00:00:00Z$", timeadd(replace(self.date, "+00:00", "Z"), "0s")))
    )
    blame   = self.date
    message = "`date` must be a midnight in UTC, of the form YYYY-MM-DDT00:00:00Z"
  }

  sentence "rule" {
    text = format("%s %s: %s",
      self.status == "Enabled" ? "For" : "Turned off; for",
      try(
        "objects under ${coalesce(one(self.filter[*].prefix), self.prefix)}",
        length(flatten([self.filter[*].and, self.filter[*].tag])) > 0
        ? "the objects that match its filter"
        : "all objects",
      ),
      join(", ", flatten([
        [
          for move in self.transition :
          "moves them to ${move.storage_class} ${move.date != null ? "on ${move.date}" : "after ${coalesce(move.days, 0)} days"}"
        ],
        [
          for end in self.expiration :
          end.date != null
          ? "expires them on ${end.date}"
          : coalesce(end.days, 0) > 0
          ? "expires them after ${end.days} days"
          : "removes expired delete markers"
        ],
        [
          for move in self.noncurrent_version_transition :
          "moves noncurrent versions to ${move.storage_class} after ${move.noncurrent_days} days"
        ],
        [
          for end in self.noncurrent_version_expiration :
          "deletes noncurrent versions after ${end.noncurrent_days} days${try(" but for the newest ${end.newer_noncurrent_versions}", "")}"
        ],
        [
          for abort in self.abort_incomplete_multipart_upload :
          "aborts unfinished uploads after ${abort.days_after_initiation} days"
        ],
      ])),
    )
  }
}

resource "aws_s3_bucket" {
  same_as_id = "bucket"

  check "lifecycle_rule" {
    for_each = self.transition
    when     = one(self.expiration).days > 0 && each.days >= one(self.expiration).days
    blame    = one(self.expiration).days
    message  = "objects expire after ${one(self.expiration).days} days, but move to ${each.storage_class} after ${each.days}: they must expire later"
  }

  # Each of these old arguments does the job of a resource of its own.
  owner "a setting of which a bucket has only one" {
    for_each = [
      ["lifecycle_rule", "lifecycle_configuration"], ["versioning", "versioning"], ["logging", "logging"],
      ["cors_rule", "cors_configuration"], ["website", "website_configuration"], ["policy", "policy"],
      ["replication_configuration", "replication_configuration"],
      ["server_side_encryption_configuration", "server_side_encryption_configuration"],
    ]
    when      = self[each[0]] != null && try(length(self[each[0]]), 1) > 0 && !contains(ignored, each[0])
    key       = ["aws_s3_bucket_${each[1]}", planned.bucket]
    exclusive = true
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "aws_s3_bucket_versioning" "aws_s3_bucket_logging" "aws_s3_bucket_policy" {
  owner "a setting of which a bucket has only one" {
    key       = [type, self.bucket]
    exclusive = true
  }
}

resource "aws_s3_bucket_cors_configuration" "aws_s3_bucket_website_configuration" "aws_s3_bucket_replication_configuration" "aws_s3_bucket_notification" {
  owner "a setting of which a bucket has only one" {
    key       = [type, self.bucket]
    exclusive = true
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "aws_s3_bucket_public_access_block" "aws_s3_bucket_ownership_controls" "aws_s3_bucket_acl" {
  owner "a setting of which a bucket has only one" {
    key       = [type, self.bucket]
    exclusive = true
  }
}

resource "aws_security_group" "aws_default_security_group" {
  owner "the rules of one security group" {
    for_each  = ["ingress", "egress"]
    when      = self[each] != null && !contains(ignored, each)
    key       = [each, planned.id]
    exclusive = true
  }
}

resource "aws_security_group_rule" {
  owner "the rules of one security group" {
    key       = [self.type, self.security_group_id]
    exclusive = false
  }
}

resource "aws_vpc_security_group_ingress_rule" "aws_vpc_security_group_egress_rule" {
  owner "the rules of one security group" {
    key       = [split("_", type)[4], self.security_group_id]
    exclusive = false
  }
}

resource "aws_route_table" "aws_default_route_table" {
  owner "the routes of one route table" {
    when      = self.route != null && !contains(ignored, "route")
    key       = [planned.id]
    exclusive = true
  }
}

resource "aws_route" {
  owner "the routes of one route table" {
    key       = [self.route_table_id]
    exclusive = false
  }
}

resource "aws_network_acl" {
  owner "the rules of one network ACL" {
    for_each  = ["ingress", "egress"]
    when      = self[each] != null && !contains(ignored, each)
    key       = [each, planned.id]
    exclusive = true
  }
}

resource "aws_network_acl_rule" {
  owner "the rules of one network ACL" {
    key       = [self.egress == true ? "egress" : "ingress", self.network_acl_id]
    exclusive = false
  }
}

resource "aws_route_table_association" {
  owner "the one route table of a subnet" {
    when      = self.subnet_id != null
    key       = [self.subnet_id]
    exclusive = true
  }
}

resource "aws_iam_policy_attachment" {
  owner "the attachments of one policy" {
    when      = length(setintersection(ignored, ["roles", "users", "groups"])) == 0
    key       = [self.policy_arn]
    exclusive = true
    holds     = flatten([for names in [self.roles, self.users, self.groups] : names == null ? [] : tolist(names)])
  }
}

resource "aws_iam_role_policy_attachment" "aws_iam_user_policy_attachment" "aws_iam_group_policy_attachment" {
  owner "the attachments of one policy" {
    key       = [self.policy_arn]
    exclusive = false
    holds     = [self[split("_", type)[2]]]
  }
}

resource "aws_iam_role" {
  same_as_id = "name"

  owner "the managed policies of one identity" {
    when      = self.managed_policy_arns != null && !contains(ignored, "managed_policy_arns")
    key       = ["role", planned.name]
    exclusive = true
    holds     = tolist(self.managed_policy_arns)
  }
}

resource "aws_iam_role_policy_attachments_exclusive" "aws_iam_user_policy_attachments_exclusive" "aws_iam_group_policy_attachments_exclusive" {
  owner "the managed policies of one identity" {
    when      = !contains(ignored, "policy_arns")
    key       = [split("_", type)[2], self["${split("_", type)[2]}_name"]]
    exclusive = true
    holds     = tolist(self.policy_arns)
  }
}

resource "aws_iam_role_policy_attachment" "aws_iam_user_policy_attachment" "aws_iam_group_policy_attachment" {
  owner "the managed policies of one identity" {
    key       = [split("_", type)[2], self[split("_", type)[2]]]
    exclusive = false
    holds     = [self.policy_arn]
  }
}

resource "aws_iam_role" {
  owner "the inline policies of one role" {
    when      = length(self.inline_policy) > 0 && !contains(ignored, "inline_policy")
    key       = [planned.name]
    exclusive = true
    holds     = self.inline_policy[*].name
  }
}

resource "aws_iam_role_policies_exclusive" {
  owner "the inline policies of one role" {
    when      = !contains(ignored, "policy_names")
    key       = [self.role_name]
    exclusive = true
    holds     = tolist(self.policy_names)
  }
}

resource "aws_iam_role_policy" {
  owner "the inline policies of one role" {
    key       = [self.role]
    exclusive = false
    holds     = [planned.name]
  }
}

resource "aws_iam_role_policy" {
  owner "one inline policy" {
    when      = self.name != null
    key       = [self.role, self.name]
    exclusive = true
  }
}

resource "aws_iam_group_membership" {
  owner "the members of one group" {
    when      = !contains(ignored, "users")
    key       = [self.group]
    exclusive = true
    holds     = tolist(self.users)
  }
}

resource "aws_iam_user_group_membership" {
  owner "the members of one group" {
    for_each  = self.groups
    key       = [each]
    exclusive = false
    holds     = [self.user]
  }
}

resource "aws_sqs_queue" {
  same_as_id = "url"

  owner "the one policy of a queue" {
    when      = self.policy != null && !contains(ignored, "policy")
    key       = [planned.id]
    exclusive = true
  }
}

resource "aws_sqs_queue_policy" {
  owner "the one policy of a queue" {
    key       = [self.queue_url]
    exclusive = true
  }
}

resource "aws_sns_topic" {
  same_as_id = "arn"

  owner "the one policy of a topic" {
    when      = self.policy != null && !contains(ignored, "policy")
    key       = [planned.arn]
    exclusive = true
  }
}

resource "aws_sns_topic_policy" {
  owner "the one policy of a topic" {
    key       = [self.arn]
    exclusive = true
  }
}

resource "aws_kms_key" {
  same_as_id = "key_id"

  owner "the one policy of a key" {
    when      = self.policy != null && !contains(ignored, "policy")
    key       = [try(self.region, null), planned.id]
    exclusive = true
  }
}

# The replicas of a key for several regions have one ID, and a policy each. Before aws 6 there is no `region`.
resource "aws_kms_key_policy" {
  owner "the one policy of a key" {
    key       = [try(self.region, null), self.key_id]
    exclusive = true
  }
}

resource "aws_ecr_lifecycle_policy" "aws_ecr_repository_policy" {
  owner "a policy of which a repository has only one" {
    key       = [type, try(self.region, null), self.repository]
    exclusive = true
  }
}

resource "aws_autoscaling_group" {
  same_as_id = "name"

  owner "the target groups of one Auto Scaling group" {
    when      = self.target_group_arns != null && !contains(ignored, "target_group_arns")
    key       = [try(self.region, null), planned.name]
    exclusive = true
    holds     = tolist(self.target_group_arns)
  }
}

resource "aws_autoscaling_attachment" {
  owner "the target groups of one Auto Scaling group" {
    when      = self.lb_target_group_arn != null
    key       = [try(self.region, null), self.autoscaling_group_name]
    exclusive = false
    holds     = [self.lb_target_group_arn]
  }
}

resource "aws_instance" {
  owner "the volumes of one instance" {
    when      = length(self.ebs_block_device) > 0 && !contains(ignored, "ebs_block_device")
    key       = [planned.id]
    exclusive = true
  }
}

resource "aws_volume_attachment" {
  owner "the volumes of one instance" {
    key       = [self.instance_id]
    exclusive = false
  }
}

resource "aws_ssm_parameter" {
  owner "one parameter" {
    key       = [try(self.region, null), self.name]
    exclusive = true
  }
}

resource "aws_ecs_task_definition" {
  check "" {
    for_each = ["cpu", "memory"]
    when     = contains(self.requires_compatibilities, "FARGATE") && self[each] == null
    message  = "a Fargate task needs `${each}` on the task itself, whatever its containers have"
  }

  check "" {
    when    = contains(self.requires_compatibilities, "FARGATE") && self.network_mode != "awsvpc"
    blame   = self.network_mode
    message = "a Fargate task needs the `network_mode` `awsvpc`"
    add     = { network_mode = "awsvpc" }
  }

  # Larger sizes keep being added, so only those up to 16 vCPU are judged.
  check "" {
    when = (
      contains(self.requires_compatibilities, "FARGATE") &&
      tonumber(self.cpu) < 16384 &&
      !contains([256, 512, 1024, 2048, 4096, 8192], tonumber(self.cpu))
    )
    blame   = self.cpu
    message = "Fargate has no size with ${self.cpu} CPU units: they double from 256"
  }

  # Each row has the CPU units, and the least memory, the most and the step between.
  check "" {
    for_each = [
      [256, 512, 2048, 512], [512, 1024, 4096, 1024], [1024, 2048, 8192, 1024], [2048, 4096, 16384, 1024],
      [4096, 8192, 30720, 1024], [8192, 16384, 61440, 4096], [16384, 32768, 122880, 8192],
    ]
    when = (
      contains(self.requires_compatibilities, "FARGATE") &&
      tonumber(self.cpu) == each[0] &&
      (self.memory < each[1] || self.memory > each[2] || self.memory % each[3] != 0)
    )
    blame   = self.memory
    message = "with ${each[0]} CPU units, Fargate takes from ${each[1]} to ${each[2]} MiB in steps of ${each[3]}"
  }

  check "" {
    when    = contains(self.requires_compatibilities, "FARGATE") && length(self.placement_constraints) > 0
    message = "a Fargate task cannot have `placement_constraints`"
  }
}
