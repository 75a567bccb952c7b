# Combinations of arguments that AWS, or the provider's plan, refuses. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against:
# - the descriptions of the creating calls in botocore 1.43.11;
# - cfn-lint 1.51.0, whose rules and schema extensions state the same of CloudFormation's properties;
# - RFC 4443, for the types of ICMPv6.

resource "aws_dynamodb_table" {
  check "" {
    for_each = self.attribute
    when = !contains(concat(
      [self.hash_key, self.range_key],
      flatten([for index in self.global_secondary_index : [index.hash_key, index.range_key, try(index.key_schema[*].attribute_name, [])]]),
      [for index in self.local_secondary_index : index.range_key],
    ), each.name) && self.restore_source_name == null && self.hash_key != null
    blame   = each.name
    message = "the attribute `${each.name}` is the key of neither the table nor an index"
    help    = "declare only keys; items may have any other attributes"
  }

  check "" {
    for_each = [self.hash_key, self.range_key]
    when     = each != null && each != "" && length(self.attribute) > 0 && !contains(self.attribute[*].name, each)
    blame    = each
    message  = "the key `${each}` needs an `attribute` block"
  }

  check "" {
    for_each = [self.read_capacity, self.write_capacity]
    when     = self.billing_mode == "PAY_PER_REQUEST" && each > 0
    blame    = each
    message  = "a table that is billed per request takes no capacity"
  }
}

resource "aws_sqs_queue" {
  check "" {
    when    = self.fifo_queue == true && self.name != null && !endswith(self.name, ".fifo")
    blame   = self.name
    message = "the name of a FIFO queue must end in `.fifo`"
  }

  check "" {
    when    = self.fifo_queue != true && (endswith(self.name, ".fifo") || self.content_based_deduplication == true)
    message = "this is a setting of FIFO queues, and `fifo_queue` is not true"
    add     = { fifo_queue = true }
  }
}

resource "aws_sns_topic" {
  check "" {
    when    = self.name != null && endswith(self.name, ".fifo") != (self.fifo_topic == true)
    blame   = self.name
    message = "a topic's name ends in `.fifo` if, and only if, `fifo_topic` is true"
  }
}

resource "aws_security_group" {
  check "ingress" {
    when    = contains(["icmpv6", "58"], lower(self.protocol)) && self.from_port == 8
    blame   = self.from_port
    message = "type 8 is ping in ICMP only; in ICMPv6 it is 128"
  }

  check "egress" {
    when    = contains(["icmpv6", "58"], lower(self.protocol)) && self.from_port == 8
    blame   = self.from_port
    message = "type 8 is ping in ICMP only; in ICMPv6 it is 128"
  }

  check "ingress" {
    when    = contains(["tcp", "udp", "6", "17"], lower(self.protocol)) && self.from_port > self.to_port
    blame   = self.from_port
    message = "`from_port` is above `to_port`"
  }

  check "egress" {
    when    = contains(["tcp", "udp", "6", "17"], lower(self.protocol)) && self.from_port > self.to_port
    blame   = self.from_port
    message = "`from_port` is above `to_port`"
  }

  check "ingress" {
    when    = self.protocol == "-1" && (self.from_port != 0 || self.to_port != 0) && self.from_port != null
    blame   = self.protocol
    message = "a rule for all protocols must have 0 as both ports"
  }

  check "egress" {
    when    = self.protocol == "-1" && (self.from_port != 0 || self.to_port != 0) && self.from_port != null
    blame   = self.protocol
    message = "a rule for all protocols must have 0 as both ports"
  }
}

resource "aws_security_group_rule" "aws_vpc_security_group_ingress_rule" "aws_vpc_security_group_egress_rule" {
  check "" {
    when    = contains(["icmpv6", "58"], lower(try(self.protocol, self.ip_protocol))) && self.from_port == 8
    blame   = self.from_port
    message = "type 8 is ping in ICMP only; in ICMPv6 it is 128"
  }

  check "" {
    when    = contains(["tcp", "udp", "6", "17"], lower(try(self.protocol, self.ip_protocol))) && self.from_port > self.to_port
    blame   = self.from_port
    message = "`from_port` is above `to_port`"
  }
}

resource "aws_vpc_security_group_ingress_rule" "aws_vpc_security_group_egress_rule" {
  check "" {
    when    = contains(["tcp", "udp", "6", "17"], lower(self.ip_protocol)) && (self.from_port == null || self.to_port == null)
    message = "a rule for TCP or UDP needs `from_port` and `to_port`"
  }
}

resource "aws_ebs_volume" {
  check "" {
    when    = contains(["io1", "io2"], self.type) && self.iops == null
    blame   = self.type
    message = "a volume of type `${self.type}` needs `iops`"
  }

  check "" {
    when    = contains(["gp2", "st1", "sc1", "standard"], self.type) && self.iops > 0
    blame   = self.iops
    message = "a volume of type `${self.type}` takes no `iops`"
    remove  = "iops"
  }

  check "" {
    when    = self.type != "gp3" && self.throughput > 0
    blame   = self.throughput
    message = "only a volume of type `gp3` takes `throughput`"
  }
}

resource "aws_nat_gateway" {
  check "" {
    when    = self.connectivity_type == "private" && length(self.allocation_id) > 0
    message = "a private NAT gateway takes no `allocation_id`"
    remove  = "allocation_id"
  }
}

resource "aws_vpc_endpoint" {
  check "" {
    when    = contains([null, "Gateway"], self.vpc_endpoint_type) && (length(self.subnet_ids) > 0 || self.private_dns_enabled == true)
    message = "subnets and private DNS are for interface endpoints, and this is a gateway endpoint"
    add     = { vpc_endpoint_type = "Interface" }
  }

  check "" {
    when    = self.vpc_endpoint_type == "Interface" && length(self.route_table_ids) > 0
    message = "route tables are for gateway endpoints, and this is an interface endpoint"
  }
}

resource "aws_lb" "aws_alb" {
  check "" {
    when    = contains([null, "application"], self.load_balancer_type) && length(self.subnets) == 1
    blame   = self.subnets
    message = "an application load balancer needs subnets in two zones, unless it is on an Outpost or in a Local Zone"
  }
}

resource "aws_lb_listener" "aws_alb_listener" {
  check "" {
    when    = contains(["HTTPS", "TLS"], upper(self.protocol)) && self.certificate_arn == null
    blame   = self.protocol
    message = "a listener for ${upper(self.protocol)} needs a `certificate_arn`"
  }

  check "" {
    when    = contains(["HTTP", "TCP", "UDP"], upper(self.protocol)) && length(self.ssl_policy) > 0
    blame   = self.ssl_policy
    message = "only a listener for HTTPS or TLS takes an `ssl_policy`"
    remove  = "ssl_policy"
  }
}

resource "aws_lb_target_group" "aws_alb_target_group" {
  check "" {
    for_each = ["port", "protocol", "vpc_id"]
    when     = self.target_type != "lambda" && self[each] == null
    message  = "a target group needs `${each}`, unless its targets are Lambda functions"
  }

  check "health_check" {
    when    = self.timeout > self.interval
    blame   = self.timeout
    message = "a health check's `timeout` cannot be longer than its `interval`"
  }
}

resource "aws_autoscaling_group" {
  check "" {
    when    = self.min_size > self.max_size
    blame   = self.min_size
    message = "`min_size` is above `max_size`"
  }

  check "" {
    when    = self.desired_capacity > self.max_size
    blame   = self.desired_capacity
    message = "`desired_capacity` is above `max_size`"
  }
}

resource "aws_eks_node_group" {
  check "scaling_config" {
    when    = self.desired_size < self.min_size || self.desired_size > self.max_size
    blame   = self.desired_size
    message = "`desired_size` must lie between `min_size` and `max_size`"
  }
}

resource "aws_ecs_service" {
  check "" {
    when    = self.launch_type == "FARGATE" && self.scheduling_strategy == "DAEMON"
    blame   = self.scheduling_strategy
    message = "Fargate cannot run a `DAEMON` service"
  }
}

resource "aws_db_instance" {
  check "" {
    when    = self.monitoring_interval > 0 && self.monitoring_role_arn == null
    blame   = self.monitoring_interval
    message = "enhanced monitoring needs a `monitoring_role_arn`"
  }

  check "" {
    when    = self.multi_az == true && length(self.availability_zone) > 0
    blame   = self.availability_zone
    message = "an instance in several zones takes no `availability_zone`"
  }

  check "" {
    when = (
      self.kms_key_id != null && self.kms_key_id != "" && self.storage_encrypted != true
      && self.replicate_source_db == null && self.snapshot_identifier == null && length(self.restore_to_point_in_time) == 0
    )
    message = "a `kms_key_id` needs `storage_encrypted`"
    add     = { storage_encrypted = true }
  }
}

resource "aws_elasticache_replication_group" {
  check "" {
    when    = self.auth_token != null && self.auth_token != "" && contains([null, false], self.transit_encryption_enabled)
    message = "an `auth_token` needs `transit_encryption_enabled`"
    add     = { transit_encryption_enabled = true }
  }
}

resource "aws_lambda_function" {
  check "" {
    for_each = ["handler", "runtime"]
    when     = self.package_type != "Image" && self.image_uri == null && self[each] == null
    message  = "a function from a ZIP file needs a `${each}`"
  }

  check "environment" {
    for_each = keys(self.variables)
    when = contains([
      "_HANDLER", "_X_AMZN_TRACE_ID", "AWS_ACCESS_KEY", "AWS_ACCESS_KEY_ID", "AWS_DEFAULT_REGION", "AWS_EXECUTION_ENV",
      "AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "AWS_LAMBDA_FUNCTION_NAME", "AWS_LAMBDA_FUNCTION_VERSION",
      "AWS_LAMBDA_INITIALIZATION_TYPE", "AWS_LAMBDA_LOG_GROUP_NAME", "AWS_LAMBDA_LOG_STREAM_NAME", "AWS_LAMBDA_RUNTIME_API",
      "AWS_REGION", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "LAMBDA_RUNTIME_DIR", "LAMBDA_TASK_ROOT",
    ], each)
    blame   = self.variables[each]
    message = "Lambda sets `${each}` itself, and refuses a function that sets it"
  }
}

resource "aws_cloudwatch_metric_alarm" {
  check "" {
    when    = !contains([10, 20, 30], self.period) && self.period % 60 != 0
    blame   = self.period
    message = "an alarm's `period` is 10, 20, 30 or a multiple of 60"
  }
}

resource "aws_cloudwatch_event_rule" {
  check "" {
    when    = can(regex("^cron\\(\\S+ \\S+ [^? ]+ \\S+ [^? ]+ \\S+\\)$", self.schedule_expression))
    blame   = self.schedule_expression
    message = "one of the day of the month and the day of the week must be `?`"
  }
}

resource "aws_route53_record" {
  check "" {
    when    = self.type == "CNAME" && length(self.records) > 1
    blame   = self.records
    message = "a CNAME record has one value"
  }

  check "" {
    for_each = self.records
    when     = self.type == "TXT" && length(each) > 255 && !strcontains(each, "\"") && !strcontains(each, "\\")
    blame    = each
    message  = "a string of a TXT record has at most 255 characters"
    help     = "put `\\\"\\\"` between parts of that length"
  }

  check "" {
    for_each = self.records
    when     = self.type == "A" && !can(cidrhost("${each}/32", 0))
    blame    = each
    message  = "an A record holds an IPv4 address"
    help     = "a name needs a CNAME record, or an `alias` block"
  }
}

resource "aws_cloudfront_distribution" {
  check "" {
    for_each = concat(self.default_cache_behavior[*].target_origin_id, self.ordered_cache_behavior[*].target_origin_id)
    when     = !contains([for origin in concat(tolist(self.origin[*].origin_id), tolist(self.origin_group[*].origin_id)) : origin], each)
    blame    = each
    message  = "no origin of this distribution has the ID `${each}`"
  }
}
