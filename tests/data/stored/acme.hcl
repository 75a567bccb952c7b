resource "acme_disk*" {
  twins        = { rounded_size = "size" }
  import_ids   = ["{zone}/{name}"]
  import_parts = { zone = "[a-z]+" }
  same_as_id   = "name"
  note         = "A disk is billed by the hour."

  allowed "snapshot" {
    argument    = "every"
    values      = ["day", "week"]
    ignore_case = true
  }

  check "" {
    when     = self.kind == "ssd" && self.size < 10
    blame    = self.size
    versions = ">= 0.0.1"
    message  = "an SSD has at least 10 GB"
    help     = "make it larger"
    add      = { size = 10 }
  }

  check "" {
    for_each = ["cold"]
    when     = self.zone == each
    message  = "the zone ${each} has no disks"
    remove   = "zone"
  }

  sentence "snapshot" {
    text = "A snapshot is taken every ${self.every}"
  }

  owner "one disk" {
    when      = self.name != null
    key       = [self.zone, self.name]
    blame     = self.name
    exclusive = true
  }
}
