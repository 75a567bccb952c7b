use super::RULE;
use crate::rules::fixture::{Fixture, check, check_fix};

/// The messages for a policy with one statement, in the argument that `head` ends in.
fn messages(head: &str, statement: &str) -> Vec<String> {
    let text = format!("{head} = jsonencode({{ Version = \"2012-10-17\", Statement = [{{ {statement} }}] }})\n}}");
    let found = Fixture::new(&text).diagnostics();
    found.into_iter().filter(|found| found.code == RULE.code).map(|found| found.message).collect()
}

#[track_caller]
fn expect(head: &str, statement: &str, words: &str) {
    let found = messages(head, statement);
    let is_right = if words.is_empty() { found.is_empty() } else { found.len() == 1 && found[0].contains(words) };
    assert!(is_right, "{statement}: {found:?}");
}

const IDENTITY: &str = "resource \"aws_iam_policy\" \"a\" {\npolicy";
const TRUST: &str = "resource \"aws_iam_role\" \"a\" {\nassume_role_policy";
const BUCKET: &str = "resource \"aws_s3_bucket_policy\" \"a\" {\nbucket = \"logs\"\npolicy";

#[test]
fn the_grammar_of_a_statement() {
    for (rest, words) in [
        (r#"Action = "s3:*", Resource = "*""#, ""),
        (r#"Actions = "s3:*", Resource = "*""#, "no element `Actions`"),
        (r#"Action = "s3:*""#, "names no resource"),
        (r#"Action = [], Resource = "*""#, "names no action"),
        (r#"Action = "s3:*", NotAction = "s3:*", Resource = "*""#, "both"),
        (r#"Action = "GetObject", Resource = "*""#, "`SERVICE:ACTION`"),
        (r#"Action = "s3:*", Resource = [["*"]]"#, "takes strings"),
        (r#"Action = "s3:*", Resource = "*", Sid = "read-all""#, "letters and digits"),
        (r#"Action = "s3:*", Resource = "*", Principal = "*""#, "cannot name a principal"),
        (
            r#"Action = "s3:*", Resource = "*", Condition = { StringEqual = { "aws:a" = "b" } }"#,
            "no condition operator",
        ),
        (r#"Action = "s3:*", Resource = "*", Condition = { "ForAnyValue:ArnLikeIfExists" = { "aws:a" = "b" } }"#, ""),
    ] {
        expect(IDENTITY, &format!("Effect = \"Allow\", {rest}"), words);
    }
}

#[test]
fn the_forms_of_arns() {
    for (arn, words) in [
        ("arn:aws:iam:*:role/a", "lacks a colon"),
        ("arn:aws:s3::logs/*", "lacks a colon"),
        ("arn:aws:logs:*:log-group:a:*", "lacks a colon"),
        ("arn:aws:iam:eu-west-1:123456789012:role/a", "has a region"),
        ("arn:aws:iam::1234567890:role/a", "12 digits"),
        ("arn:s3:::logs:a", "partition"),
        ("arn:aws:s3::::logs", "too many"),
        ("logs/*", "neither an ARN"),
        ("arn:aws:ec2:*:*", ""),
        ("arn:*:iam::aws:policy/*", ""),
        ("arn:aws:iam::*:user/$${aws:username}", ""),
        ("arn:aws:apigateway:*::/restapis/*", ""),
    ] {
        expect(IDENTITY, &format!(r#"Effect = "Allow", Action = "*", Resource = "{arn}""#), words);
    }
}

#[test]
fn what_a_trust_policy_and_a_buckets_policy_may_hold() {
    for (head, rest, words) in [
        (TRUST, r#"Action = "sts:AssumeRole", Principal = { AWS = "*" }"#, ""),
        (TRUST, r#"Action = "sts:AssumeRole""#, "names no principal"),
        (TRUST, r#"Action = "s3:GetObject", Principal = { AWS = "*" }"#, "only actions of `sts`"),
        (TRUST, r#"Action = "sts:AssumeRole", Principal = "*""#, "bare principal"),
        (TRUST, r#"Action = "sts:AssumeRole", Principal = { AWS = "ec2.amazonaws.com" }"#, "`Service`"),
        (TRUST, r#"Action = "sts:AssumeRole", Principal = { Services = "ec2.amazonaws.com" }"#, "type is"),
        (TRUST, r#"Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::*:root" }"#, "wildcard"),
        (BUCKET, r#"Action = "s3:*", Principal = "*", Resource = "arn:aws:s3:::logs/*", Sid = "a b""#, ""),
        (BUCKET, r#"Action = "s3:*", Principal = "*", Resource = "arn:aws:s3:::other/*""#, "only that bucket"),
        (BUCKET, r#"Action = "s3:*", Resource = "arn:aws:s3:::logs""#, "names no principal"),
    ] {
        expect(head, &format!("Effect = \"Allow\", {rest}"), words);
    }
}

#[test]
fn a_policy_past_its_size() {
    let statement = |count: usize| {
        format!(r#"Effect = "Allow", Action = "*", Resource = [for n in range({count}) : "arn:aws:s3:::logs-${{n}}"]"#)
    };
    expect(IDENTITY, &statement(300), "may have 6144");
    expect(IDENTITY, &statement(200), "");
}

#[test]
fn partly_known_arns() {
    check(
        &RULE,
        r#"
        variable "place" { type = string }
        data "aws_caller_identity" "me" {}
        resource "aws_s3_bucket" "a" {}
        data "aws_iam_policy_document" "a" {
          statement {
            actions = ["*"]
            resources = [
              "arn:aws:iam:${data.aws_caller_identity.me.account_id}:role/a",
        #     ^ warning: lacks a colon
              "arn:aws:s3:::${aws_s3_bucket.a.arn}/*",
        #     ^ warning: another ARN inside
              "${aws_s3_bucket.a.id}/*",
        #     ^ warning: neither an ARN
              "arn:aws:logs:${var.place}:log-group:a",
              "${aws_s3_bucket.a.arn}/*",
            ]
          }
        }
        resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.a.json }
        "#,
    );
}

#[test]
fn in_a_heredoc_with_unknowns() {
    let text = |effect: &str, mark: &str| {
        format!(
            r#"
            variable "arns" {{ type = list(string) }}
            resource "aws_iam_role_policy" "a" {{
              policy = <<-EOT
                {{"Statement": [
                  {{"Effect": "Allow", "Action": "*", "Resource": ${{jsonencode(var.arns)}}}},
                  {{"Effect": "{effect}", "Action": "*", "Resource": "*"}}{mark}
                ]}}
              EOT
            }}"#
        )
    };
    check_fix(&RULE, &text("deny", "\n            #                ^ warning: did you mean `Deny`"), &text("Deny", ""));
}

#[test]
fn in_a_template_in_its_variables_and_in_a_file() {
    check(
        &RULE,
        r#"
        resource "aws_iam_role_policy" "a" { policy = templatefile("a.tftpl", { arn = "logs" }) }
        #                                                                             ^ warning: neither an ARN
        resource "aws_iam_role_policy" "b" { policy = file("b.json") }
        #- a.tftpl
        {"Statement": {"Effect": "Allow", "Action": "Get", "Resource": "${arn}"}}
        #                                           ^ warning: `SERVICE:ACTION`
        #- b.json
        {"Statement": {"Effect": "Allow", "Action": "*", "Resource": "*", "Principal": "*"}}
        #                                                                 ^ warning: cannot name a principal
        "#,
    );
}

#[test]
fn a_document_of_the_wrong_kind_in_a_caller_unless_it_is_overridden() {
    check(
        &RULE,
        r#"
        data "aws_iam_policy_document" "read" {
          statement {
            actions   = ["s3:GetObject"]
            resources = ["*"]
        #   ^ warning: a trust policy cannot name a resource
          }
          statement { sid = "Placeholder" }
        }
        module "role" {
          source = "./role"
          trust  = data.aws_iam_policy_document.read.json
        }
        #- role/main.tf
        variable "trust" { type = string }
        data "aws_iam_policy_document" "all" {
          source_policy_documents = [var.trust]
          statement {
            sid     = "Placeholder"
            actions = ["sts:AssumeRole"]
            principals {
              type        = "Service"
              identifiers = ["ec2.amazonaws.com"]
            }
          }
        }
        resource "aws_iam_role" "this" { assume_role_policy = data.aws_iam_policy_document.all.json }
        "#,
    );
}

#[test]
fn a_secret_silences_only_itself() {
    expect(IDENTITY, r#"Effect = "Allow", Action = "Get", Resource = sensitive("hunter2")"#, "`Get`");
}
