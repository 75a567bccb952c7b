# How AWS's resources relate. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against:
# - the API models of botocore 1.45.9: the errors and the texts of each operation that creates something, for what is
#   unique; their texts, for regions, Lambda@Edge's versions and the names of WAF's logs;
# - the IAM User Guide, "IAM name requirements", for names that differ only in case;
# - its ECS model and the ECS rules of cfn-lint 1.64.0, for a service's network and target groups;
# - the API Gateway Developer Guide, for the regions of certificates;
# - refusals that users have reported, for the regions of Lambda@Edge and of CloudFront's logs;
# - "Resource locations" in the EC2 User Guide, by which an identifier can be used only in its own region; the texts of
#   KMS's, RDS's and EKS's models, which say the same of keys; and the guide of Application Load Balancers, for the
#   bucket of their logs.
# No source says this of each argument, so the general rule is applied to those that take such an identifier.

resource "aws_vpc" {
  network "VPC" {
    key    = planned.id
    ranges = [self.cidr_block]
  }
}

resource "aws_vpc_ipv4_cidr_block_association" {
  network "VPC" {
    key     = self.vpc_id
    ranges  = [self.cidr_block]
    extends = true
  }
}

resource "aws_subnet" {
  subnet "VPC" {
    key    = self.vpc_id
    ranges = [self.cidr_block]
  }
}

resource "aws_iam_role" "aws_iam_user" "aws_iam_group" "aws_iam_instance_profile" {
  unique "name" {
    value          = self.name
    ignore_case    = true
    in_all_regions = true
  }
}

resource "aws_iam_policy" {
  unique "name" {
    value          = self.name
    in_all_regions = true
  }
}

resource "aws_iam_openid_connect_provider" {
  unique "URL" {
    value          = self.url
    in_all_regions = true
  }
}

resource "aws_s3_bucket" {
  unique "name" {
    value          = self.bucket
    in_all_regions = true
  }
}

resource "aws_cloudfront_cache_policy" "aws_cloudfront_origin_access_control" "aws_cloudfront_function" {
  unique "name" {
    value          = self.name
    in_all_regions = true
  }
}

resource "aws_cloudfront_response_headers_policy" {
  unique "name" {
    value          = self.name
    in_all_regions = true
  }
}

resource "aws_cloudwatch_log_group" "aws_dynamodb_table" "aws_ecr_repository" "aws_kms_alias" {
  unique "name" {
    value = self.name
  }
}

resource "aws_secretsmanager_secret" "aws_sqs_queue" "aws_db_subnet_group" "aws_db_parameter_group" {
  unique "name" {
    value = self.name
  }
}

resource "aws_rds_cluster_parameter_group" "aws_eks_cluster" "aws_autoscaling_group" "aws_elasticache_subnet_group" {
  unique "name" {
    value = self.name
  }
}

resource "aws_kinesis_stream" "aws_kinesis_firehose_delivery_stream" "aws_codebuild_project" "aws_sfn_state_machine" {
  unique "name" {
    value = self.name
  }
}

resource "aws_cloudtrail" "aws_backup_vault" {
  unique "name" {
    value = self.name
  }
}

resource "aws_lb" "aws_alb" {
  unique "name" {
    value = self.name
    among = "load balancers"
  }
}

resource "aws_lb_target_group" "aws_alb_target_group" {
  unique "name" {
    value = self.name
    among = "target groups"
  }
}

resource "aws_lb_listener" "aws_alb_listener" {
  unique "port" {
    value  = self.port
    within = [self.load_balancer_arn, self.protocol]
    among  = "listeners"
  }
}

resource "aws_lb_listener_rule" "aws_alb_listener_rule" {
  unique "priority" {
    value  = self.priority
    within = [self.listener_arn]
    among  = "listener rules"
  }
}

resource "aws_lambda_function" {
  unique "name" {
    value = self.function_name
  }
}

resource "aws_lambda_permission" {
  unique "statement ID" {
    value  = self.statement_id
    within = [self.function_name, self.qualifier]
  }
}

resource "aws_db_instance" {
  unique "identifier" {
    value = self.identifier
  }
}

resource "aws_rds_cluster" {
  unique "identifier" {
    value = self.cluster_identifier
  }
}

resource "aws_elasticache_replication_group" {
  unique "ID" {
    value = self.replication_group_id
  }
}

resource "aws_key_pair" {
  unique "name" {
    value = self.key_name
  }
}

resource "aws_security_group" {
  unique "name" {
    value       = self.name
    within      = [self.vpc_id]
    ignore_case = true
  }
}

resource "aws_ecs_service" {
  unique "name" {
    value  = self.name
    within = [self.cluster]
  }
}

resource "aws_eks_node_group" {
  unique "name" {
    value  = self.node_group_name
    within = [self.cluster_name]
  }
}

resource "aws_network_acl_rule" {
  unique "rule number" {
    value  = self.rule_number
    within = [self.network_acl_id, self.egress == true]
  }
}

resource "aws_route" {
  unique "destination" {
    value  = self.destination_cidr_block
    within = [self.route_table_id]
  }
}

resource "aws_wafv2_web_acl" "aws_wafv2_ip_set" "aws_wafv2_rule_group" {
  unique "name" {
    value  = self.name
    within = [self.scope]
  }
}

resource "aws_wafv2_web_acl" "aws_wafv2_rule_group" {
  unique "priority" {
    for_each = self.rule
    value    = each.priority
    within   = [self.name, self.scope]
    when     = self.name != null
  }
}

resource "aws_cloudfront_distribution" {
  region = "us-east-1"

  region "viewer_certificate" {
    arguments    = ["acm_certificate_arn"]
    data_sources = ["aws_acm_certificate"]
  }

  region "default_cache_behavior.lambda_function_association" {
    arguments = ["lambda_arn"]
  }

  region "ordered_cache_behavior.lambda_function_association" {
    arguments = ["lambda_arn"]
  }

  check "default_cache_behavior.lambda_function_association" {
    follow  = self.lambda_arn
    when    = target_type == "aws_lambda_function" && target.publish != true
    message = "Lambda@Edge takes only a published version, so this function needs `publish = true`"
  }

  check "ordered_cache_behavior.lambda_function_association" {
    follow  = self.lambda_arn
    when    = target_type == "aws_lambda_function" && target.publish != true
    message = "Lambda@Edge takes only a published version, so this function needs `publish = true`"
  }

  check "" {
    follow  = self.web_acl_id
    when    = target.scope == "REGIONAL"
    message = "a distribution takes only a web ACL with the scope `CLOUDFRONT`"
  }
}

resource "aws_wafv2_web_acl_association" {
  region "" {
    arguments = ["web_acl_arn", "resource_arn"]
  }

  check "" {
    follow  = self.web_acl_arn
    when    = target.scope == "CLOUDFRONT"
    message = "a web ACL with the scope `CLOUDFRONT` goes in a distribution's `web_acl_id`, not in an association"
  }
}

resource "aws_wafv2_web_acl" "aws_wafv2_ip_set" "aws_wafv2_rule_group" "aws_wafv2_regex_pattern_set" {
  region "" {
    must_be = "us-east-1"
    when    = self.scope == "CLOUDFRONT"
    help    = "the scope `CLOUDFRONT` exists only there"
  }
}

resource "aws_wafv2_web_acl_logging_configuration" {
  region "" {
    arguments = ["resource_arn"]
  }

  region "" {
    arguments = ["log_destination_configs"]
    types     = ["aws_cloudwatch_log_group", "aws_kinesis_firehose_delivery_stream"]
  }

  check "" {
    for_each = self.log_destination_configs
    follow   = each
    when     = !startswith(target[target_type == "aws_s3_bucket" ? "bucket" : "name"], "aws-waf-logs-")
    message  = "the name of what takes WAF's logs must start with `aws-waf-logs-`"
  }
}

resource "aws_cloudwatch_log_delivery_source" {
  region "" {
    arguments = ["resource_arn"]
    types     = ["aws_cloudfront_distribution"]
    help      = "CloudFront's logs are set up in us-east-1, so move this resource there"
  }
}

resource "aws_cloudwatch_log_delivery_destination" {
  region "delivery_destination_configuration" {
    arguments = ["destination_resource_arn"]
    types     = ["aws_cloudwatch_log_group"]
  }
}

resource "aws_cloudwatch_log_delivery" {
  region "" {
    arguments = ["delivery_destination_arn"]
  }
}

resource "aws_route53_query_log" {
  region "" {
    arguments = ["cloudwatch_log_group_arn"]
    must_be   = "us-east-1"
  }
}

resource "aws_cognito_user_pool_domain" {
  region "" {
    arguments    = ["certificate_arn"]
    must_be      = "us-east-1"
    data_sources = ["aws_acm_certificate"]
  }
}

resource "aws_api_gateway_domain_name" {
  region "" {
    arguments    = ["certificate_arn"]
    must_be      = "us-east-1"
    data_sources = ["aws_acm_certificate"]
  }

  region "" {
    arguments    = ["regional_certificate_arn"]
    data_sources = ["aws_acm_certificate"]
  }
}

resource "aws_lb_listener" "aws_alb_listener" {
  region "" {
    arguments    = ["load_balancer_arn", "certificate_arn"]
    data_sources = ["aws_acm_certificate"]
  }
}

resource "aws_lb_listener_certificate" {
  region "" {
    arguments    = ["listener_arn", "certificate_arn"]
    data_sources = ["aws_acm_certificate"]
  }
}

resource "aws_acm_certificate_validation" {
  region "" {
    arguments = ["certificate_arn"]
  }
}

resource "aws_subnet" "aws_security_group" "aws_route_table" "aws_internet_gateway" "aws_network_acl" {
  region "" {
    arguments = ["vpc_id"]
  }
}

resource "aws_vpc_endpoint" "aws_lb_target_group" "aws_flow_log" {
  region "" {
    arguments = ["vpc_id"]
  }
}

resource "aws_route" {
  region "" {
    arguments = ["route_table_id", "gateway_id", "nat_gateway_id", "transit_gateway_id"]
  }
}

resource "aws_route_table_association" {
  region "" {
    arguments = ["route_table_id", "subnet_id"]
  }
}

resource "aws_nat_gateway" {
  region "" {
    arguments = ["subnet_id", "allocation_id"]
  }
}

resource "aws_security_group_rule" "aws_vpc_security_group_ingress_rule" "aws_vpc_security_group_egress_rule" {
  region "" {
    arguments = ["security_group_id"]
  }
}

resource "aws_instance" {
  region "" {
    arguments = ["subnet_id", "vpc_security_group_ids"]
  }
}

resource "aws_lb" "aws_alb" {
  region "" {
    arguments = ["subnets", "security_groups"]
  }

  region "access_logs" {
    arguments = ["bucket"]
  }
}

resource "aws_db_subnet_group" "aws_elasticache_subnet_group" {
  region "" {
    arguments = ["subnet_ids"]
  }
}

resource "aws_db_instance" "aws_rds_cluster" {
  region "" {
    arguments = ["vpc_security_group_ids", "kms_key_id"]
  }
}

resource "aws_lambda_function" "aws_eks_cluster" {
  region "vpc_config" {
    arguments = ["subnet_ids", "security_group_ids"]
  }
}

resource "aws_eks_cluster" {
  region "encryption_config.provider" {
    arguments = ["key_arn"]
  }
}

# The replicas of a key for several regions share its ID.
resource "aws_kms_key" "aws_kms_external_key" {
  region = self.multi_region == true ? null : region
}

resource "aws_kms_replica_key" "aws_kms_replica_external_key" {
  region = null
}

resource "aws_kms_alias" {
  region "" {
    arguments = ["target_key_id"]
  }
}

resource "aws_cloudwatch_log_group" "aws_secretsmanager_secret" "aws_ebs_volume" "aws_efs_file_system" {
  region "" {
    arguments = ["kms_key_id"]
  }
}

resource "aws_ecs_service" {
  check "" {
    follow  = self.task_definition
    when    = target.network_mode == "awsvpc" && length(self.network_configuration) == 0 && length(self.deployment_controller) == 0
    message = "a task with the network mode `awsvpc` needs a `network_configuration` in its service"
  }

  check "" {
    for_each = self.load_balancer
    follow   = each.target_group_arn
    when     = self.launch_type == "FARGATE" && coalesce(target.target_type, "instance") == "instance"
    message  = "a Fargate service needs a target group with the `target_type` `ip`"
  }
}
