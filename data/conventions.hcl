# What providers call things. Generic code asks here, and names no provider's attribute itself.
# A name may have one `*`, which stands for any text. Each name was read from the bundled schemas.

# Settings of a `provider` block that become the resource's attribute of the same name, unless it sets that.
location_settings = ["region", "project", "zone"]

# Settings of a `provider` block that decide which objects a data source reads.
account_settings = ["region", "project", "profile", "subscription_id", "host"]

# Computed attributes that hold a resource's tags together with the provider's own.
merged_tags = ["tags_all"]

# Arguments whose purpose is to change, so that the resource is replaced.
replacement_triggers = ["keepers"]

# Resource types whose objects exist only in the state, so that an apply asks nothing outside.
self_contained = ["terraform_data", "null_resource", "random_*"]

# What a first test gives the data sources whose results a plan cannot use if they are random or empty.
mock_data = {
  aws_availability_zones  = { names = ["us-east-1a", "us-east-1b", "us-east-1c"] }
  aws_caller_identity     = { account_id = "123456789012" }
  aws_iam_policy_document = { json = "{}", minified_json = "{}" }
  aws_partition           = { partition = "aws", dns_suffix = "amazonaws.com" }
  aws_region              = { name = "us-east-1", region = "us-east-1" }
  azurerm_client_config = {
    tenant_id       = "00000000-0000-0000-0000-000000000001"
    subscription_id = "00000000-0000-0000-0000-000000000002"
    object_id       = "00000000-0000-0000-0000-000000000003"
  }
}

# Arguments that name an object before it exists, the most common first.
names = ["name", "bucket", "identifier"]

# Arguments that take a JSON document.
json_documents = ["*policy"]

# Parts of an import ID that have a fixed form, each with its regular expression.
import_parts = { "*arn" = "arn:.+" }

# The argument that makes the provider send `*` even when that is zero.
zero_switch = "send_*_if_zero"

# The write-only twin of the argument `*`.
write_only_twin = "*_wo"

# Computed attributes that are made from an argument, and the names which that argument may have.
computed_twins   = ["effective_*", "final_*", "*_all"]
configured_twins = ["base_*", "*"]

# For each type, the attributes into which an argument is copied without its sensitivity.
copies = {
  "terraform_data" = { output = "input" }
  "aws_*"          = { tags_all = "tags" }
  "google_*"       = { terraform_labels = "labels", effective_labels = "labels", effective_annotations = "annotations" }

  "google_container_cluster" = { terraform_labels = "resource_labels", effective_labels = "resource_labels" }
}

# For each type, the arguments that name files or folders which the provider reads while it plans. Others, such as
# the `source` of an `aws_s3_object`, are read only at apply, so Terraform too misses an edit of their files.
paths = {
  "archive_file"                 = ["source_dir", "source_file"]
  "data.archive_file"            = ["source_dir", "source_file"]
  "data.external"                = ["program"]
  "helm_release"                 = ["chart"]
  "data.helm_template"           = ["chart"]
  "google_storage_bucket_object" = ["source"]
  "template_dir"                 = ["source_dir"]
}

# The argument whose patterns leave files out of those paths.
path_exclusions = "excludes"

# For each type, the arguments for which the provider plans no change between unset and this value, which is the
# cloud's own default. They were read from the `DiffSuppressFunc`s in the source of google 7.33.0, and
# `tests/data/providers/google-resources` holds them against the provider.
implied_values = {
  "google_billing_budget"                 = { "budget_filter.calendar_period" = "MONTH" }
  "google_cloud_scheduler_job"            = { attempt_deadline = "180s" }
  "google_compute_address"                = { ip_version = "IPV4" }
  "google_compute_global_address"         = { address_type = "EXTERNAL", ip_version = "IPV4" }
  "google_compute_instance_group_manager" = { "update_policy.replacement_method" = "SUBSTITUTE" }
  "google_compute_region_instance_group_manager" = {
    "update_policy.instance_redistribution_type" = "PROACTIVE"
    "update_policy.replacement_method"           = "SUBSTITUTE"
  }
  "google_container_cluster" = {
    "cluster_autoscaling.auto_provisioning_defaults.min_cpu_platform" = "automatic"
    "network_policy.provider"                                         = "PROVIDER_UNSPECIFIED"
  }
  "google_dataplex_aspect_type"       = { data_classification = "DATA_CLASSIFICATION_UNSPECIFIED" }
  "google_sql_user"                   = { type = "BUILT_IN" }
  "google_vmwareengine_private_cloud" = { type = "STANDARD" }
}

# Providers that are not bundled, each with a bundled one that has nearly the same schema.
variants = { "hashicorp/google-beta" = "hashicorp/google" }

# The providers and types with tags whose keys are the same in any case, and where those tags are. From IAM's error
# "Duplicate tag keys found", as moto 5.2.1 gives it, and from Azure's rules for tag names, on 2026-12-29.
caseless_tags = {
  aws          = "default_tags.tags"
  aws_iam_role = "tags"
  aws_iam_user = "tags"
  "azurerm_*"  = "tags"
}
