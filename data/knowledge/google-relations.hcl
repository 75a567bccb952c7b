# How Google Cloud's resources relate. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against:
# - the discovery document of Compute Engine in google-api-python-client 2.204.1, for the ranges of subnetworks;
# - the provider's resource pages (2026-08-21), whose import IDs show what identifies each resource, and which say
#   what must be in one region and which priorities are unique.

resource "google_compute_subnetwork" {
  subnet "VPC network" {
    key    = [self.project, self.network]
    ranges = [self.ip_cidr_range, self.secondary_ip_range[*].ip_cidr_range]
  }
}

resource "google_storage_bucket" "google_compute_network" "google_compute_subnetwork" "google_compute_firewall" {
  unique "name" {
    value = self.name
  }
}

resource "google_compute_router" "google_compute_route" "google_compute_address" "google_compute_global_address" {
  unique "name" {
    value = self.name
  }
}

resource "google_compute_instance" "google_compute_disk" "google_compute_health_check" {
  unique "name" {
    value = self.name
  }
}

resource "google_compute_backend_service" "google_compute_url_map" "google_compute_security_policy" {
  unique "name" {
    value = self.name
  }
}

resource "google_dns_managed_zone" "google_pubsub_topic" "google_pubsub_subscription" "google_sql_database_instance" {
  unique "name" {
    value = self.name
  }
}

resource "google_container_cluster" "google_cloud_run_v2_service" "google_cloudfunctions2_function" {
  unique "name" {
    value  = self.name
    within = [self.location]
  }
}

resource "google_kms_key_ring" {
  unique "name" {
    value  = self.name
    within = [self.location]
  }
}

resource "google_container_node_pool" {
  unique "name" {
    value  = self.name
    within = [self.location, self.cluster]
  }
}

resource "google_kms_crypto_key" {
  unique "name" {
    value  = self.name
    within = [self.key_ring]
  }
}

resource "google_service_account" {
  unique "account ID" {
    value = self.account_id
    when  = try(self.create_ignore_already_exists, null) != true
  }
}

resource "google_project" {
  unique "ID" {
    value = self.project_id
  }
}

resource "google_secret_manager_secret" {
  unique "ID" {
    value = self.secret_id
  }
}

resource "google_bigquery_dataset" {
  unique "ID" {
    value = self.dataset_id
  }
}

resource "google_bigquery_table" {
  unique "ID" {
    value  = self.table_id
    within = [self.dataset_id]
  }
}

resource "google_artifact_registry_repository" {
  unique "ID" {
    value  = self.repository_id
    within = [self.location]
  }
}

resource "google_compute_security_policy" {
  unique "priority" {
    for_each = self.rule
    value    = each.priority
    within   = [self.name]
  }
}

resource "google_compute_security_policy_rule" {
  unique "priority" {
    value  = self.priority
    within = [self.security_policy]
  }
}

resource "google_compute_firewall_policy_rule" "google_compute_network_firewall_policy_rule" {
  unique "priority" {
    value  = self.priority
    within = [self.firewall_policy]
  }
}

resource "google_compute_forwarding_rule" {
  region "" {
    arguments = ["subnetwork"]
    types     = ["google_compute_subnetwork"]
    when      = self.region != null
  }

  region "" {
    arguments = ["target"]
    types     = ["google_compute_region_target_http_proxy", "google_compute_region_target_https_proxy"]
    when      = self.region != null
  }
}

resource "google_compute_router_interface" {
  region "" {
    arguments = ["subnetwork"]
    types     = ["google_compute_subnetwork"]
  }
}

resource "google_compute_instance" {
  region = regex("^(.+)-[a-z]$", self.zone)[0]

  region "network_interface" {
    arguments = ["subnetwork"]
    types     = ["google_compute_subnetwork"]
  }
}
