# Consul. docs/knowledge.md has the format.

resource "consul_key_prefix" {
  note = "It owns the whole prefix: each apply deletes every other key under `path_prefix`."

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
    when      = (each.value != null || each.name == null) && !contains(ignored, "key")
    key       = [self.datacenter, self.namespace, self.partition]
    path      = each.path
    holds     = [each.value]
    exclusive = true
    blame     = each.path
  }
}
