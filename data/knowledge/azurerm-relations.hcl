# How Azure's resources relate. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against:
# - the provider's resource pages (2026-08-22), whose import IDs show what identifies each resource, and which say
#   that priorities are unique;
# - Resource Manager's naming rules, for names that differ only in case;
# - the refusals `SecurityRuleConflict`, `NetcfgSubnetRangeOutsideVnet`, `NetcfgSubnetRangesOverlap` and
#   `InvalidResourceReference`, as users have reported them.

resource "azurerm_virtual_network" {
  network "virtual network" {
    key    = [self.resource_group_name, self.name]
    ranges = [self.address_space]
  }

  subnet "virtual network" {
    key    = [self.resource_group_name, self.name]
    ranges = self.subnet[*].address_prefixes
  }
}

resource "azurerm_subnet" {
  subnet "virtual network" {
    key    = [self.resource_group_name, self.virtual_network_name]
    ranges = [self.address_prefixes]
  }

  unique "name" {
    value       = self.name
    within      = [self.resource_group_name, self.virtual_network_name]
    ignore_case = true
  }
}

resource "azurerm_resource_group" "azurerm_storage_account" "azurerm_key_vault" "azurerm_container_registry" {
  unique "name" {
    value       = self.name
    ignore_case = true
  }
}

resource "azurerm_virtual_network" "azurerm_network_security_group" "azurerm_network_interface" "azurerm_public_ip" {
  unique "name" {
    value       = self.name
    within      = [self.resource_group_name]
    ignore_case = true
  }
}

resource "azurerm_route_table" "azurerm_nat_gateway" "azurerm_lb" "azurerm_application_gateway" {
  unique "name" {
    value       = self.name
    within      = [self.resource_group_name]
    ignore_case = true
  }
}

resource "azurerm_private_endpoint" "azurerm_private_dns_zone" "azurerm_user_assigned_identity" {
  unique "name" {
    value       = self.name
    within      = [self.resource_group_name]
    ignore_case = true
  }
}

resource "azurerm_log_analytics_workspace" "azurerm_application_insights" "azurerm_kubernetes_cluster" {
  unique "name" {
    value       = self.name
    within      = [self.resource_group_name]
    ignore_case = true
  }
}

resource "azurerm_managed_disk" "azurerm_service_plan" "azurerm_mssql_server" "azurerm_postgresql_flexible_server" {
  unique "name" {
    value       = self.name
    within      = [self.resource_group_name]
    ignore_case = true
  }
}

resource "azurerm_linux_virtual_machine" "azurerm_windows_virtual_machine" {
  unique "name" {
    value  = self.name
    within = [self.resource_group_name]
    among  = "virtual machines"
  }
}

resource "azurerm_key_vault_secret" {
  unique "name" {
    value       = self.name
    within      = [self.key_vault_id]
    ignore_case = true
  }
}

resource "azurerm_network_security_rule" {
  unique "priority" {
    value  = self.priority
    within = [self.resource_group_name, self.network_security_group_name, self.direction]
  }

  unique "name" {
    value  = self.name
    within = [self.resource_group_name, self.network_security_group_name]
  }
}

resource "azurerm_network_security_group" {
  unique "priority" {
    for_each = self.security_rule
    value    = each.priority
    within   = [self.resource_group_name, self.name, each.direction]
  }
}

resource "azurerm_application_gateway" {
  unique "priority" {
    for_each = self.request_routing_rule
    value    = each.priority
    within   = [self.resource_group_name, self.name]
  }
}

resource "azurerm_network_interface" {
  region "ip_configuration" {
    arguments = ["subnet_id", "public_ip_address_id"]
  }
}

resource "azurerm_linux_virtual_machine" "azurerm_windows_virtual_machine" {
  region "" {
    arguments = ["network_interface_ids", "availability_set_id"]
  }
}

resource "azurerm_private_endpoint" {
  region "" {
    arguments = ["subnet_id"]
  }
}

resource "azurerm_bastion_host" "azurerm_firewall" {
  region "ip_configuration" {
    arguments = ["subnet_id", "public_ip_address_id"]
  }
}

resource "azurerm_application_gateway" {
  region "gateway_ip_configuration" {
    arguments = ["subnet_id"]
  }
}

resource "azurerm_kubernetes_cluster" {
  region "default_node_pool" {
    arguments = ["vnet_subnet_id"]
  }
}
