use super::RULE;
use crate::rules::fixture::{check, check_fix};

#[test]
fn a_misspelt_action_stands_in_the_caller() {
    check_fix(
        &RULE,
        r#"
        module "a" {
          source  = "./a"
          actions = ["sqs:SendMesage", "sqs:Teleport"]
        #            ^ warning: did you mean `sqs:SendMessage`
        }
        #- a/main.tf
        variable "actions" { type = set(string) }
        resource "aws_iam_policy" "a" {
          policy = jsonencode({ Statement = [{ Effect = "Allow", Action = var.actions, Resource = "*" }] })
        }
        "#,
        r#"
        module "a" {
          source  = "./a"
          actions = ["sqs:SendMessage", "sqs:Teleport"]
        }
        "#,
    );
}

#[test]
fn objects_against_buckets_unless_another_statement_makes_up_for_it() {
    check(
        &RULE,
        r#"
        variable "arn" { type = string }
        resource "aws_s3_bucket" "a" {}
        data "aws_iam_policy_document" "a" {
          statement {
            actions   = ["s3:ListBucket", "s3:GetObject", "s3:PutObject"]
        #                                 ^ warning: it acts on objects
            resources = [aws_s3_bucket.a.arn]
          }
          statement {
            actions   = ["s3:Put*", "s3:GetBucketLocation"]
        #                           ^ warning: it acts on a bucket
            resources = ["${aws_s3_bucket.a.arn}/*"]
          }
          statement {
            actions   = ["s3:DeleteObject"]
            resources = [var.arn]
          }
          statement {
            actions   = ["logs:PutLogEvents", "logs:DescribeLogGroups"]
            resources = ["arn:aws:logs:*:*:/app/*", "arn:aws:logs:*:*:log-group:*"]
          }
          statement {
            actions   = ["ecr:GetAuthorizationToken"]
        #                ^ warning: no resource of its own
            resources = ["arn:aws:ecr:*:*:repository/app"]
          }
        }
        "#,
    );
}

#[test]
fn conditions_that_never_hold() {
    check(
        &RULE,
        r#"
        output "policy" {
          value = jsonencode({
            Version = "2012-10-17"
            Statement = [{
              Action = ["ec2:StopInstances", "ec2:DescribeInstances"]
        #                                    ^ warning: never meets the condition
              Condition = {
                StringEquals = { "aws:ResourceTag/Team" = "a-*", "aws:SourceAcount" = "1" }
        #       ^ warning: use `StringLike`
        #                                                        ^ warning: did you mean `aws:SourceAccount`
                IpAddress = { "aws:SourceIp" = ["10.0.0.0/8", "vpc-1"] }
        #                                                     ^ warning: an IP address
              }
              }, {
              Action    = "ec2:DescribeVpcs"
              Condition = {
                StringEqualsIfExists = { "aws:ResourceTag/Team" = "a" }
                StringEquals         = { "aws:SourceArn" = "arn:aws:cur:us-east-1:123456789012:definition/*" }
              }
            }]
          })
        }
        "#,
    );
}

#[test]
fn a_federated_principal_with_the_wrong_action() {
    check(
        &RULE,
        r#"
        resource "aws_iam_role" "a" {
          assume_role_policy = jsonencode({
            Statement = [{ Action = "sts:AssumeRole", Principal = { Federated = "accounts.google.com" } }]
        #                           ^ warning: never calls
          })
        }
        "#,
    );
}
