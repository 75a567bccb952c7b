# Azure. docs/knowledge.md has the format.
#
# Checked on 2026-12-27 against:
# - terraform-provider-azurerm at 69697b7f (2026-08-22): storage_management_policy_resource.go for what a
#   rule sends and refuses, and the resource pages for what each resource owns;
# - "Azure Blob Storage lifecycle management policy structure" (2025-06-13), for the limits of a policy.

resource "azurerm_storage_management_policy" {
  allowed "rule.filters" {
    argument = "blob_types"
    values   = ["blockBlob", "appendBlob"]
  }

  check "" {
    for_each = self.rule
    when     = length([for other in self.rule : 1 if other.name == each.name]) > 1
    blame    = each.name
    message  = "two rules of one policy cannot have the same name"
  }

  check "" {
    when    = length(self.rule) > 100
    message = "a policy can have 100 rules at most"
  }

  check "rule" {
    for_each = flatten([
      for actions in self.actions :
      [
        for blocks in actions :
        [
          for block in blocks :
          [
            for name, days in block :
            [days]
            if strcontains(name, "tier_to") && days != null && days != -1 && days != false
          ]
        ]
      ]
    ])
    when    = contains(one(self.filters).blob_types, "appendBlob")
    blame   = each
    message = "append blobs can only be deleted, and not moved to another tier"
    help    = "give `appendBlob` a rule of its own"
  }

  check "rule.actions" {
    when = alltrue(
      flatten([for blocks in self : [for block in blocks : [for value in block : value == null || value == -1]]])
    )
    message = "this rule comes out with no action"
  }

  check "rule.filters" {
    for_each = self.prefix_match
    when     = startswith(each, "/")
    blame    = each
    message  = "a prefix starts with a container's name, so one that starts with `/` matches nothing"
  }

  check "rule.actions.base_blob" {
    for_each = ["tier_to_cool", "tier_to_cold", "tier_to_archive", "delete"]
    when = length([
      for since in ["creation", "modification", "last_access_time"] :
      1
      if coalesce(self["${each}_after_days_since_${since}_greater_than"], -1) >= 0
    ]) > 1
    message = "`${each}` can count its days from only one of creation, modification and last access"
  }

  check "rule.actions.base_blob" {
    when = (
      self.auto_tier_to_hot_from_cool_enabled == true &&
      coalesce(self.tier_to_cool_after_days_since_last_access_time_greater_than, -1) < 0
    )
    blame   = self.auto_tier_to_hot_from_cool_enabled
    message = "`auto_tier_to_hot_from_cool_enabled` needs `tier_to_cool_after_days_since_last_access_time_greater_than`"
    remove  = "auto_tier_to_hot_from_cool_enabled"
  }

  check "rule.actions.base_blob" {
    when = (
      coalesce(self.tier_to_archive_after_days_since_last_tier_change_greater_than, -1) > 0 &&
      alltrue([
        for since in ["creation", "modification", "last_access_time"] :
        coalesce(self["tier_to_archive_after_days_since_${since}_greater_than"], -1) < 0
      ])
    )
    blame   = self.tier_to_archive_after_days_since_last_tier_change_greater_than
    message = "the days since the last tier change only delay another `tier_to_archive` condition, and there is none"
  }

  check "rule.actions.base_blob" {
    for_each = flatten([for since in ["creation", "modification", "last_access_time"] : [
      for pair in [
        ["tier_to_cool", "tier_to_cold"], ["tier_to_cool", "tier_to_archive"], ["tier_to_cold", "tier_to_archive"],
        ["tier_to_cool", "delete"], ["tier_to_cold", "delete"], ["tier_to_archive", "delete"],
      ] : { first = "${pair[0]}_after_days_since_${since}_greater_than", then = "${pair[1]}_after_days_since_${since}_greater_than", actions = pair }
    ]])
    when    = coalesce(self[each.then], -1) >= 0 && coalesce(self[each.first], -1) > self[each.then]
    blame   = self[each.then]
    message = "`${each.actions[1]}` comes after ${self[each.then]} days, before `${each.actions[0]}` after ${self[each.first]}, which therefore never happens"
  }

  sentence "rule" {
    text = format("%s %s%s: %s",
      self.enabled ? "For" : "Turned off; for",
      join(" and ", one(self.filters).blob_types),
      try(" under ${join(" or ", coalescelist(tolist(one(self.filters).prefix_match)))}", ""),
      join(", ", flatten([
        for kind, blocks in one(self.actions) : [for block in blocks : [for name, days in block : format(
          "%s %s %v days after %s",
          startswith(name, "delete") ? "deletes" : "moves to ${regex("tier_to_([a-z]+)", name)[0]}",
          { base_blob = "blobs", snapshot = "snapshots", version = "versions" }[kind],
          days,
          replace(replace(regex("since_(.+)", name)[0], "_greater_than", ""), "_", " "),
        ) if strcontains(name, "_days_") && days != null && days != -1]]
      ])),
    )
  }

  owner "the one management policy of a storage account" {
    key       = [self.storage_account_id]
    exclusive = true
  }
}

resource "azurerm_network_security_group" {
  owner "the rules of one network security group" {
    when      = self.security_rule != null && !contains(ignored, "security_rule")
    key       = [self.resource_group_name, self.name]
    exclusive = true
  }
}

resource "azurerm_network_security_rule" {
  owner "the rules of one network security group" {
    key       = [self.resource_group_name, self.network_security_group_name]
    exclusive = false
  }
}

resource "azurerm_route_table" {
  owner "the routes of one route table" {
    when      = self.route != null && !contains(ignored, "route")
    key       = [self.resource_group_name, self.name]
    exclusive = true
  }
}

resource "azurerm_route" {
  owner "the routes of one route table" {
    key       = [self.resource_group_name, self.route_table_name]
    exclusive = false
  }
}

resource "azurerm_virtual_network" {
  owner "the subnets of one virtual network" {
    when      = self.subnet != null && !contains(ignored, "subnet")
    key       = [self.resource_group_name, self.name]
    exclusive = true
  }
}

resource "azurerm_subnet" {
  owner "the subnets of one virtual network" {
    key       = [self.resource_group_name, self.virtual_network_name]
    exclusive = false
  }
}

resource "azurerm_key_vault" {
  owner "the access policies of one key vault" {
    when      = self.access_policy != null && !contains(ignored, "access_policy")
    key       = [planned.id]
    exclusive = true
  }
}

resource "azurerm_key_vault_access_policy" {
  owner "the access policies of one key vault" {
    key       = [self.key_vault_id]
    exclusive = false
  }
}

resource "azurerm_storage_account" {
  owner "the network rules of one storage account" {
    when      = length(self.network_rules) > 0 && !contains(ignored, "network_rules")
    key       = [planned.id]
    exclusive = true
  }
}

resource "azurerm_storage_account_network_rules" {
  owner "the network rules of one storage account" {
    key       = [self.storage_account_id]
    exclusive = true
  }
}

resource "azurerm_subnet_network_security_group_association" "azurerm_subnet_route_table_association" "azurerm_subnet_nat_gateway_association" {
  owner "an association of which a subnet has only one" {
    key       = [type, self.subnet_id]
    exclusive = true
  }
}
