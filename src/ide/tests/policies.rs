use super::{completion, hover};

#[test]
fn actions_and_keys_are_offered_wherever_a_policy_is_written() {
    let block = |line: &str| format!("data \"aws_iam_policy_document\" \"a\" {{\n statement {{\n {line}\n }}\n}}");
    completion::check(&block(r#"actions = ["$0"]"#), "s3: sqs: !s3:GetObject");
    completion::check(&block(r#"actions = ["s3:Get$0"]"#), "s3:GetObject !sqs:SendMessage");
    completion::check(&block(r#"condition { variable = "s3:$0" }"#), "s3:prefix aws:ResourceTag/");
    completion::check(&block(r#"resources = ["s3:$0"]"#), ".");

    let encoded = |inner: &str| format!("locals {{\n a = jsonencode({{ Statement = [{{ {inner} }}] }})\n}}");
    completion::check(&encoded(r#"Action = "kms:$0""#), "kms:Decrypt");
    completion::check(&encoded(r#"Condition = { "$0" = {} }"#), "StringLike ForAnyValue:");
    completion::check(&encoded(r#"Condition = { Bool = { "aws:$0" = true } }"#), "aws:SecureTransport");

    let heredoc =
        |inner: &str| format!("locals {{\n a = <<EOT\n{{\"Statement\": [{{\"Sid\": \"${{1}}\", {inner}\nEOT\n}}");
    completion::check(&heredoc(r#""Action": ["s3:*", "sqs:$0"#), "sqs:SendMessage");
    completion::check(&heredoc(r#""Condition": {"Bool": {"$0"#), "aws:SecureTransport");
    completion::check("#- a.tftpl\n{\"Statement\": {\"Action\": \"sns:$0\"}}", "sns:Publish");
}

#[test]
fn an_action_a_pattern_and_a_key_have_a_hover() {
    let local = |text: &str| format!("locals {{\n a = [\"{text}\"]\n}}");
    hover::check(&local("s3:Get$0Object"), &["**Read**", "arn:aws:s3:::${BucketName}/${ObjectName}"]);
    hover::check(&local("ec2:Describe$0Vpcs"), &["only the resource `*`"]);
    hover::check(&local("kms:ReEn$0crypt*"), &["`ReEncryptFrom`, `ReEncryptTo`."]);
    hover::check("locals {\n a = <<EOT\n{\"aws:Source$0Ip\": 1}\nEOT\n}", &["**IPAddress**"]);
}
