# The forms of import IDs. docs/knowledge.md has the format.
#
# The aws forms were given to the importers of aws 6.46.0. The google forms are those of each resource's
# `ParseImportId` call, and of tpgiamresource, in terraform-provider-google at v5.0.0 and v7.33.0.
#
# On 2026-12-27 the forms also accepted each documented ID: the aws provider's examples as pulumi-aws 7.51.1
# carries them, those of terraform-provider-azurerm at 69697b7f (2026-08-22), and the patterns of
# terraform-provider-google at e03b7622 (2026-08-21). `google_project_service` was not among them.

resource "aws_*" {
  import_suffix = "@{region}"
}

resource "aws_route_table_association" {
  import_ids = ["{subnet_id}/{route_table_id}", "{gateway_id}/{route_table_id}"]
  import_parts = { route_table_id = "rtb-.+" }
}

resource "aws_route" {
  import_ids = ["{route_table_id}_{destination_cidr_block*}", "{route_table_id}_{destination_ipv6_cidr_block*}", "{route_table_id}_{destination_prefix_list_id}"]
  import_parts = { route_table_id = "rtb-[0-9a-z]+" }
}

resource "aws_security_group_rule" {
  import_ids = ["{security_group_id}_{type}_{protocol}_{from_port}_{to_port}_{sources*}"]
  import_parts = { security_group_id = "sg-[0-9a-z]+", type = "ingress|egress" }
}

resource "aws_network_acl_rule" {
  import_ids = ["{network_acl_id}:{rule_number}:{protocol}:{egress}"]
}

resource "aws_vpc_endpoint_route_table_association" {
  import_ids = ["{vpc_endpoint_id}/{route_table_id}"]
}

resource "aws_vpc_endpoint_subnet_association" {
  import_ids = ["{vpc_endpoint_id}/{subnet_id}"]
}

resource "aws_ec2_transit_gateway_route" {
  import_ids = ["{transit_gateway_route_table_id}_{destination_cidr_block*}"]
}

resource "aws_ec2_transit_gateway_route_table_association" {
  import_ids = ["{transit_gateway_route_table_id}_{transit_gateway_attachment_id}"]
}

resource "aws_ec2_transit_gateway_route_table_propagation" {
  import_ids = ["{transit_gateway_route_table_id}_{transit_gateway_attachment_id}"]
}

resource "aws_ec2_tag" {
  import_ids = ["{resource_id},{key*}"]
}

resource "aws_volume_attachment" {
  import_ids = ["{device_name*}:{volume_id}:{instance_id}"]
}

resource "aws_iam_role_policy_attachment" {
  import_ids = ["{role}/{policy_arn}"]
}

resource "aws_iam_user_policy_attachment" {
  import_ids = ["{user}/{policy_arn}"]
}

resource "aws_iam_group_policy_attachment" {
  import_ids = ["{group}/{policy_arn}"]
}

resource "aws_iam_role_policy" {
  import_ids = ["{role}:{name*}"]
}

resource "aws_iam_user_policy" {
  import_ids = ["{user}:{name*}"]
}

resource "aws_iam_group_policy" {
  import_ids = ["{group}:{name*}"]
}

resource "aws_iam_user_group_membership" {
  import_ids = ["{user}/{group_names*}"]
}

resource "aws_iam_policy" {
  import_ids = ["{arn}"]
}

resource "aws_lambda_permission" {
  import_ids = ["{function_name}/{statement_id}", "{function_name}:{qualifier}/{statement_id}"]
  # The importer finds the qualifier only after a name, not after an ARN.
  import_values = { function_name = replace(self.function_name, "/^.*:function:/", "") }
}

resource "aws_lambda_alias" {
  import_ids = ["{function_name*}/{name}"]
}

resource "aws_route53_record" {
  import_ids = ["{zone_id}_{name}_{type}", "{zone_id}_{name}_{type}_{set_identifier*}"]
  import_parts = { name = ".*" }
}

resource "aws_route53_zone_association" {
  import_ids = ["{zone_id}:{vpc_id}", "{zone_id}:{vpc_id}:{vpc_region}"]
}

resource "aws_ecs_service" {
  import_ids = ["{cluster}/{name}"]
  import_values = { cluster = basename(self.cluster) }
}

resource "aws_eks_node_group" {
  import_ids = ["{cluster_name}:{node_group_name}"]
}

resource "aws_eks_addon" {
  import_ids = ["{cluster_name}:{addon_name}"]
}

resource "aws_eks_fargate_profile" {
  import_ids = ["{cluster_name}:{fargate_profile_name}"]
}

resource "aws_eks_access_entry" {
  import_ids = ["{cluster_name}:{principal_arn}"]
}

resource "aws_eks_access_policy_association" {
  import_ids = ["{cluster_name}#{principal_arn}#{policy_arn}"]
}

resource "aws_cloudwatch_event_target" {
  import_ids = ["{rule}/{target_id}", "{event_bus_name*}/{rule}/{target_id}"]
}

resource "aws_cloudwatch_log_stream" {
  import_ids = ["{log_group_name*}:{name*}"]
}

resource "aws_cloudwatch_log_metric_filter" {
  import_ids = ["{log_group_name*}:{name*}"]
}

resource "aws_cloudwatch_log_subscription_filter" {
  import_ids = ["{log_group_name*}|{name*}"]
}

resource "aws_api_gateway_resource" {
  import_ids = ["{rest_api_id}/{resource_id}"]
}

resource "aws_api_gateway_method" {
  import_ids = ["{rest_api_id}/{resource_id}/{http_method}"]
}

resource "aws_api_gateway_integration" {
  import_ids = ["{rest_api_id}/{resource_id}/{http_method}"]
}

resource "aws_api_gateway_stage" {
  import_ids = ["{rest_api_id}/{stage_name}"]
}

resource "aws_apigatewayv2_route" {
  import_ids = ["{api_id}/{route_id}"]
}

resource "aws_apigatewayv2_stage" {
  import_ids = ["{api_id}/{name}"]
}

resource "aws_appautoscaling_target" {
  import_ids = ["{service_namespace}/{resource_id*}/{scalable_dimension}"]
}

resource "aws_appautoscaling_policy" {
  import_ids = ["{service_namespace}/{resource_id*}/{scalable_dimension}/{name*}"]
}

resource "aws_autoscaling_policy" {
  import_ids = ["{autoscaling_group_name}/{name*}"]
}

resource "aws_cognito_user_pool_client" {
  import_ids = ["{user_pool_id}/{client_id}"]
}

resource "aws_s3_object" {
  import_ids = ["{bucket}/{key*}", "{bucket*}/{key*}"]
}

resource "aws_wafv2_web_acl" {
  import_ids = ["{acl_id}/{name}/{scope}"]
}

resource "aws_wafv2_web_acl_association" {
  import_ids = ["{web_acl_arn},{resource_arn}"]
}

resource "aws_lb_listener_certificate" {
  import_ids = ["{listener_arn}_{certificate_arn}"]
}

resource "aws_organizations_policy_attachment" {
  import_ids = ["{target_id}:{policy_id}"]
}

resource "aws_secretsmanager_secret_version" {
  import_ids = ["{secret_id*}|{version_id}"]
}

resource "aws_glue_catalog_database" {
  import_ids = ["{catalog_id*}:{name}"]
}

resource "aws_glue_catalog_table" {
  import_ids = ["{catalog_id*}:{database_name}:{name}"]
}

resource "aws_sns_topic" {
  import_ids = ["{arn}"]
}

resource "aws_lb" {
  import_ids = ["{arn}"]
}

resource "aws_lb_target_group" {
  import_ids = ["{arn}"]
}

resource "azurerm_resource_group" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{name}"]
}

resource "azurerm_virtual_network" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{name}"]
}

resource "azurerm_subnet" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{virtual_network_name}/subnets/{name}"]
}

resource "azurerm_network_security_group" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/{name}"]
}

resource "azurerm_network_security_rule" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/{network_security_group_name}/securityRules/{name}"]
}

resource "azurerm_network_interface" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkInterfaces/{name}"]
}

resource "azurerm_public_ip" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/publicIPAddresses/{name}"]
}

resource "azurerm_route_table" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/routeTables/{name}"]
}

resource "azurerm_route" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/routeTables/{route_table_name}/routes/{name}"]
}

resource "azurerm_private_endpoint" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateEndpoints/{name}"]
}

resource "azurerm_private_dns_zone" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{name}"]
}

resource "azurerm_storage_account" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Storage/storageAccounts/{name}"]
}

resource "azurerm_key_vault" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.KeyVault/vaults/{name}"]
}

resource "azurerm_linux_virtual_machine" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/virtualMachines/{name}"]
}

resource "azurerm_windows_virtual_machine" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/virtualMachines/{name}"]
}

resource "azurerm_kubernetes_cluster" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerService/managedClusters/{name}"]
}

resource "azurerm_container_registry" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerRegistry/registries/{name}"]
}

resource "azurerm_log_analytics_workspace" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/{name}"]
}

resource "azurerm_user_assigned_identity" {
  import_ids = ["/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{name}"]
}

# Before 5.0.0 the patterns are not anchored, so they find their parts in a self link too.
resource "google_bigquery_dataset" "google_cloud*" "google_compute_*" "google_dns_managed_zone" "google_kms_key_ring" "google_pubsub_*" "google_redis_instance" "google_secret_manager_secret" "google_vpc_access_connector" {
  import_versions = ">= 5.0.0"
}

# These two took a bare name for longer.
resource "google_artifact_registry_repository" "google_sql_database" {
  import_versions = ">= 7.0.0"
}

resource "google_*_iam_member" "google_*_iam_binding" {
  import_values = { title = one(self.condition[*].title) }
}

resource "google_compute_network" {
  import_ids = ["projects/{project}/global/networks/{name}", "{project}/{name}", "{name}"]
}

resource "google_compute_subnetwork" {
  import_ids = ["projects/{project}/regions/{region}/subnetworks/{name}", "{project}/{region}/{name}", "{region}/{name}", "{name}"]
}

resource "google_compute_firewall" {
  import_ids = ["projects/{project}/global/firewalls/{name}", "{project}/{name}", "{name}"]
}

resource "google_compute_address" {
  import_ids = ["projects/{project}/regions/{region}/addresses/{name}", "{project}/{region}/{name}", "{region}/{name}", "{name}"]
}

resource "google_compute_global_address" {
  import_ids = ["projects/{project}/global/addresses/{name}", "{project}/{name}", "{name}"]
}

resource "google_compute_router" {
  import_ids = ["projects/{project}/regions/{region}/routers/{name}", "{project}/{region}/{name}", "{region}/{name}", "{name}"]
}

resource "google_compute_router_nat" {
  import_ids = ["projects/{project}/regions/{region}/routers/{router}/{name}", "{project}/{region}/{router}/{name}", "{region}/{router}/{name}", "{router}/{name}"]
}

resource "google_compute_route" {
  import_ids = ["projects/{project}/global/routes/{name}", "{project}/{name}", "{name}"]
}

resource "google_compute_disk" {
  import_ids = ["projects/{project}/zones/{zone}/disks/{name}", "{project}/{zone}/{name}", "{zone}/{name}", "{name}"]
}

resource "google_compute_backend_service" {
  import_ids = ["projects/{project}/global/backendServices/{name}", "{project}/{name}", "{name}"]
}

resource "google_compute_health_check" {
  import_ids = ["projects/{project}/global/healthChecks/{name}", "{project}/{name}", "{name}"]
}

resource "google_compute_url_map" {
  import_ids = ["projects/{project}/global/urlMaps/{name}", "{project}/{name}", "{name}"]
}

resource "google_compute_forwarding_rule" {
  import_ids = ["projects/{project}/regions/{region}/forwardingRules/{name}", "{project}/{region}/{name}", "{region}/{name}", "{name}"]
}

resource "google_compute_global_forwarding_rule" {
  import_ids = ["projects/{project}/global/forwardingRules/{name}", "{project}/{name}", "{name}"]
}

resource "google_dns_managed_zone" {
  import_ids = ["projects/{project}/managedZones/{name}", "{project}/{name}", "{name}"]
}

resource "google_pubsub_topic" {
  import_ids = ["projects/{project}/topics/{name}", "{project}/{name}", "{name}"]
}

resource "google_pubsub_subscription" {
  import_ids = ["projects/{project}/subscriptions/{name}", "{project}/{name}", "{name}"]
}

resource "google_secret_manager_secret" {
  import_ids = ["projects/{project}/secrets/{secret_id}", "{project}/{secret_id}", "{secret_id}"]
}

resource "google_sql_database" {
  import_ids = ["projects/{project}/instances/{instance}/databases/{name}", "instances/{instance}/databases/{name}", "{project}/{instance}/{name}", "{instance}/{name}"]
}

resource "google_bigquery_dataset" {
  import_ids = ["projects/{project}/datasets/{dataset_id}", "{project}/{dataset_id}", "{dataset_id}"]
}

resource "google_cloud_run_v2_service" {
  import_ids = ["projects/{project}/locations/{location}/services/{name}", "{project}/{location}/{name}", "{location}/{name}"]
}

resource "google_cloud_run_v2_job" {
  import_ids = ["projects/{project}/locations/{location}/jobs/{name}", "{project}/{location}/{name}", "{location}/{name}"]
}

resource "google_cloudfunctions2_function" {
  import_ids = ["projects/{project}/locations/{location}/functions/{name}", "{project}/{location}/{name}", "{location}/{name}"]
}

resource "google_cloud_scheduler_job" {
  import_ids = ["projects/{project}/locations/{region}/jobs/{name}", "{project}/{region}/{name}", "{region}/{name}", "{name}"]
}

resource "google_artifact_registry_repository" {
  import_ids = ["projects/{project}/locations/{location}/repositories/{repository_id}", "{project}/{location}/{repository_id}", "{location}/{repository_id}"]
}

resource "google_redis_instance" {
  import_ids = ["projects/{project}/locations/{region}/instances/{name}", "{project}/{region}/{name}", "{region}/{name}", "{name}"]
}

resource "google_kms_key_ring" {
  import_ids = ["projects/{project}/locations/{location}/keyRings/{name}", "{project}/{location}/{name}", "{location}/{name}"]
}

resource "google_vpc_access_connector" {
  import_ids = ["projects/{project}/locations/{region}/connectors/{name}", "{project}/{region}/{name}", "{region}/{name}", "{name}"]
}

resource "google_project_iam_member" {
  import_ids = ["{project*} {role*} {member*}", "{project*} {role*} {member*} {title*}"]
}

resource "google_project_iam_binding" {
  import_ids = ["{project*} {role*}", "{project*} {role*} {title*}"]
}

resource "google_folder_iam_member" {
  import_ids = ["{folder*} {role*} {member*}", "{folder*} {role*} {member*} {title*}"]
}

resource "google_folder_iam_binding" {
  import_ids = ["{folder*} {role*}", "{folder*} {role*} {title*}"]
}

resource "google_organization_iam_member" {
  import_ids = ["{org_id*} {role*} {member*}", "{org_id*} {role*} {member*} {title*}"]
}

resource "google_organization_iam_binding" {
  import_ids = ["{org_id*} {role*}", "{org_id*} {role*} {title*}"]
}

resource "google_storage_bucket_iam_member" {
  import_ids = ["{bucket*} {role*} {member*}", "{bucket*} {role*} {member*} {title*}"]
}

resource "google_storage_bucket_iam_binding" {
  import_ids = ["{bucket*} {role*}", "{bucket*} {role*} {title*}"]
}

resource "google_service_account_iam_member" {
  import_ids = ["{service_account_id*} {role*} {member*}", "{service_account_id*} {role*} {member*} {title*}"]
}

resource "google_service_account_iam_binding" {
  import_ids = ["{service_account_id*} {role*}", "{service_account_id*} {role*} {title*}"]
}

resource "google_project_service" {
  import_ids = ["{project}/{service}"]
}
