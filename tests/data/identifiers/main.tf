# One object of most types in data/limits/written/aws.toml. tests/tools/compare_identifiers.py applies it to moto.

provider "aws" {
  region                      = "eu-west-2"
  access_key                  = "made-up"
  secret_key                  = "made-up"
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  skip_credentials_validation = true
  s3_use_path_style           = true
}

resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "a" {
  count             = 2
  vpc_id            = aws_vpc.a.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = "eu-west-2${["a", "b"][count.index]}"
}
resource "aws_route_table" "a" { vpc_id = aws_vpc.a.id }
resource "aws_network_acl" "a" { vpc_id = aws_vpc.a.id }
resource "aws_security_group" "a" { vpc_id = aws_vpc.a.id }
resource "aws_internet_gateway" "a" { vpc_id = aws_vpc.a.id }
resource "aws_egress_only_internet_gateway" "a" { vpc_id = aws_vpc.a.id }
resource "aws_network_interface" "a" { subnet_id = aws_subnet.a[0].id }
resource "aws_vpn_gateway" "a" {}
resource "aws_eip" "a" {}
resource "aws_nat_gateway" "a" {
  subnet_id     = aws_subnet.a[0].id
  allocation_id = aws_eip.a.id
}
resource "aws_customer_gateway" "a" {
  bgp_asn    = 65000
  ip_address = "192.0.2.1"
  type       = "ipsec.1"
}
resource "aws_vpc_endpoint" "a" {
  vpc_id       = aws_vpc.a.id
  service_name = "com.amazonaws.eu-west-2.s3"
}
resource "aws_ec2_transit_gateway" "a" {}
resource "aws_ec2_transit_gateway_route_table" "a" { transit_gateway_id = aws_ec2_transit_gateway.a.id }
resource "aws_ebs_volume" "a" {
  availability_zone = "eu-west-2a"
  size              = 1
}
resource "aws_launch_template" "a" { name = "one" }
resource "aws_lb" "a" {
  name    = "one"
  subnets = aws_subnet.a[*].id
}
resource "aws_lb_target_group" "a" {
  name     = "one"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.a.id
}
resource "aws_lb_listener" "a" {
  load_balancer_arn = aws_lb.a.arn
  port              = 80
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.a.arn
  }
}

resource "aws_iam_role" "a" {
  name = "one"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}
resource "aws_iam_policy" "a" {
  name   = "one"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Deny", Action = "*", Resource = "*" }] })
}
resource "aws_iam_user" "a" { name = "one" }
resource "aws_iam_group" "a" { name = "one" }
resource "aws_iam_instance_profile" "a" { name = "one" }
resource "aws_kms_key" "a" {}
resource "aws_kms_alias" "a" {
  name          = "alias/one"
  target_key_id = aws_kms_key.a.id
}

resource "aws_s3_bucket" "a" { bucket = "one" }
resource "aws_sns_topic" "a" { name = "one" }
resource "aws_sqs_queue" "a" { name = "one" }
resource "aws_cloudwatch_log_group" "a" { name = "/one/two" }
resource "aws_secretsmanager_secret" "a" { name = "one" }
resource "aws_ecr_repository" "a" { name = "one/two" }
resource "aws_ecs_cluster" "a" { name = "one" }
resource "aws_efs_file_system" "a" {}
resource "aws_route53_zone" "a" { name = "example.com" }
resource "aws_acm_certificate" "a" {
  domain_name       = "example.com"
  validation_method = "DNS"
}
resource "aws_dynamodb_table" "a" {
  name         = "one"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "key"
  attribute {
    name = "key"
    type = "S"
  }
}
resource "aws_db_subnet_group" "a" {
  name       = "one"
  subnet_ids = aws_subnet.a[*].id
}
resource "aws_db_parameter_group" "a" {
  name   = "one"
  family = "postgres16"
}
resource "aws_db_instance" "a" {
  identifier        = "one"
  engine            = "postgres"
  instance_class    = "db.t3.micro"
  allocated_storage = 20
  username          = "made_up"
  password          = "made-up-too"
}
resource "aws_eks_cluster" "a" {
  name     = "one"
  role_arn = aws_iam_role.a.arn
  vpc_config { subnet_ids = aws_subnet.a[*].id }
}
resource "aws_lambda_function" "a" {
  function_name = "one"
  role          = aws_iam_role.a.arn
  package_type  = "Image"
  image_uri     = "${aws_ecr_repository.a.repository_url}:1"
}
