# Combinations of arguments that Google Cloud refuses. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against the discovery documents in google-api-python-client 2.204.1, and the resource pages
# of terraform-provider-google at e03b7622.

resource "google_compute_address" {
  check "" {
    when    = self.address_type == "INTERNAL" && length(self.network_tier) > 0
    blame   = self.network_tier
    message = "an internal address takes no `network_tier`"
    remove  = "network_tier"
  }

  check "" {
    when    = self.address_type != "INTERNAL" && contains(["GCE_ENDPOINT", "SHARED_LOADBALANCER_VIP"], self.purpose)
    blame   = self.purpose
    message = "only an internal address has this `purpose`"
    add     = { address_type = "INTERNAL" }
  }
}

resource "google_compute_health_check" "google_compute_region_health_check" "google_compute_http_health_check" "google_compute_https_health_check" {
  check "" {
    when    = coalesce(self.timeout_sec, 5) > coalesce(self.check_interval_sec, 5)
    message = "`timeout_sec` cannot be longer than `check_interval_sec`; each is 5 unless it is set"
  }
}

resource "google_compute_router_nat" {
  check "" {
    when    = self.nat_ip_allocate_option == "AUTO_ONLY" && length(self.nat_ips) > 0
    blame   = self.nat_ip_allocate_option
    message = "`nat_ips` needs `nat_ip_allocate_option = \"MANUAL_ONLY\"`"
  }
}

resource "google_compute_firewall" {
  check "allow" {
    when    = contains(["all", "icmp", "esp", "ah", "ipip"], self.protocol) && length(self.ports) > 0
    blame   = self.ports
    message = "the protocol `${self.protocol}` has no ports"
  }

  check "deny" {
    when    = contains(["all", "icmp", "esp", "ah", "ipip"], self.protocol) && length(self.ports) > 0
    blame   = self.ports
    message = "the protocol `${self.protocol}` has no ports"
  }
}

resource "google_secret_manager_secret_version" {
  check "" {
    when    = self.secret_data == null && try(self.secret_data_wo, null) == null && try(self.secret_data_wo_version, null) == null
    message = "a secret version needs `secret_data` or `secret_data_wo`"
  }
}

resource "google_dns_record_set" {
  check "" {
    for_each = self.rrdatas
    when     = self.type == "CNAME" && !endswith(each, ".")
    blame    = each
    message  = "the target of a CNAME record must end in a dot"
  }
}
