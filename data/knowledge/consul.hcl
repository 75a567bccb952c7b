# Consul. docs/knowledge.md has the format.
#
# Checked on 2026-12-27 against terraform-provider-consul at ad24a45d (2026-04-02): the page of
# `consul_key_prefix`, and resource_consul_keys.go.

resource "consul_key_prefix" {
  note = "It owns the whole prefix: each apply deletes every other key under `path_prefix`."

  # Seen by importing one with version 2.23.0, as tests/tools/compare_refactors.py does.
  import_ids = ["{path_prefix*}"]

  owner "the same Consul keys" {
    when        = !contains(ignored, "subkeys")
    key         = [self.datacenter, self.namespace, self.partition]
    path        = self.path_prefix
    covers_path = true
    exclusive   = true
    blame       = self.path_prefix
  }
}

resource "consul_keys" {
  owner "the same Consul keys" {
    for_each = self.key

    # A key with a name and no value is only read.
    when      = (each.value != null && each.value != "" || each.name == null) && !contains(ignored, "key")
    key       = [self.datacenter, self.namespace, self.partition]
    path      = each.path
    holds     = [each.value]
    exclusive = true
    blame     = each.path
  }
}
