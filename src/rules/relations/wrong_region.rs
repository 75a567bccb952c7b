use super::regions::Regions;
use crate::address::Mode;
use crate::analysis::{PlacedBody, ResourceInstance};
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::model::Argument;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::KnowledgeBlock;
use crate::syntax::Span;
use crate::value::{Piece, Value};

pub static RULE: Rule = Rule {
    code: Code::new("wrong-region", Severity::Warning),
    summary: "A reference into another region, or a resource outside the one region that has it",
    page: "Most services take only what is in their own region. CloudFront's is us-east-1, and so its certificates, its
Lambda@Edge functions, its web ACLs and their logs must be there too. A resource's region is its own `region` or
`location`, or else that of its `provider` block. A region that comes from the environment is not known, and
nothing is reported for it. The facts are in the [knowledge files](knowledge.md#region).",
    example: Some(Example {
        wrong: r#"
            provider "aws" {
              region = "eu-west-1"
            }
            resource "aws_acm_certificate" "login" {
              domain_name = "login.example.com"
            }
            resource "aws_cognito_user_pool_domain" "login" {
              domain          = "login.example.com"
              user_pool_id    = "eu-west-1_example"
              certificate_arn = aws_acm_certificate.login.arn
            }
        "#,
        right: r#"
            provider "aws" {
              region = "eu-west-1"
            }
            resource "aws_acm_certificate" "login" {
              region      = "us-east-1"
              domain_name = "login.example.com"
            }
            resource "aws_cognito_user_pool_domain" "login" {
              domain          = "login.example.com"
              user_pool_id    = "eu-west-1_example"
              certificate_arn = aws_acm_certificate.login.arn
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let regions = Regions::new(context);
    for resource in context.instances_for_knowledge() {
        let own = std::cell::LazyCell::new(|| regions.of(resource));
        for (placed, entry) in context.bodies_with_entries(resource, "region") {
            let Some(needed) = entry.text("must_be", &[]).or_else(|| own.clone()) else { continue };
            let need = Need { context, regions: &regions, resource, entry, needed };
            let mut mistakes = need.of_references(&placed);
            if !entry.has("arguments") {
                mistakes.extend(own.as_ref().and_then(|own| need.of_itself(own)));
            }
            if !mistakes.is_empty() && entry.flag("when", &[("self", &placed.value())]) != Some(false) {
                found.extend(
                    mistakes.into_iter().map(|mistake| Diagnostic { help: entry.text("help", &[]), ..mistake }),
                );
            }
        }
    }
}

/// What one knowledge entry asks of one instance.
struct Need<'a> {
    context: &'a Context<'a>,
    regions: &'a Regions<'a>,
    resource: &'a ResourceInstance,
    entry: KnowledgeBlock<'a>,
    needed: String,
}

impl Need<'_> {
    fn is_broken_by(&self, region: &str) -> bool {
        // China's CloudFront has a region of its own.
        region != self.needed && region.starts_with("cn-") == self.needed.starts_with("cn-")
    }

    fn of_itself(&self, region: &str) -> Option<Diagnostic> {
        let message = format!("`{}` is in {region}, but must be in {}", self.resource.name, self.needed);
        let place = header(&self.resource.body.block);
        self.is_broken_by(region).then(|| self.context.finding_at_origin(self.resource, place, Span::NONE, message))
    }

    fn of_references(&self, placed: &PlacedBody) -> Vec<Diagnostic> {
        let names = self.entry.get("arguments", &[]);
        let arguments = names.iter().flat_map(Value::children).filter_map(|name| placed.body.argument(name.as_str()?));
        let mut mistakes = Vec::new();
        for argument in arguments.filter(|argument| !argument.value.holds_secret()) {
            let values = argument.value.one_or_many();
            mistakes.extend(values.iter().filter_map(|value| self.of_reference(argument, value)));
        }
        mistakes
    }

    fn of_reference(&self, argument: &Argument, value: &Value) -> Option<Diagnostic> {
        let target = self.regions.instances.behind(value);
        let (subject, region) = match target {
            Some(target) if self.is_followed(target) => (format!("`{}`", target.name), self.regions.of(target)?),
            None if !self.entry.has("types") => ("this ARN".to_owned(), region_in_arn(value)?.to_owned()),
            _ => return None,
        };
        if !self.is_broken_by(&region) {
            return None;
        }
        let message =
            format!("{subject} is in {region}, but `{}` takes only what is in {}", argument.name(), self.needed);
        let diagnostic =
            self.context.finding_at_origin(self.resource, argument.attribute.value.span, value.origin, message);
        Some(diagnostic.related(target.map_or(Span::NONE, |target| header(&target.body.block)), "declared here"))
    }

    /// A data source may find something in another region than its own, unless the entry says otherwise.
    fn is_followed(&self, target: &ResourceInstance) -> bool {
        let list = self.entry.get(if target.name.mode == Mode::Managed { "types" } else { "data_sources" }, &[]);
        match list {
            Some(types) => types.children().any(|ty| ty.as_str() == Some(&target.name.ty)),
            None => target.name.mode == Mode::Managed,
        }
    }
}

fn region_in_arn(value: &Value) -> Option<&str> {
    let Piece::Text(start) = value.pieces().next()? else { return None };
    let ["arn", _, _, region, _] = start.splitn(5, ':').collect::<Vec<_>>()[..] else { return None };
    region.ends_with(|last: char| last.is_ascii_digit()).then_some(region)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn what_cloudfront_needs_in_us_east_1() {
        check(
            &RULE,
            r#"
            provider "aws" { region = "eu-west-1" }
            provider "aws" {
              alias  = "global"
              region = "us-east-1"
            }
            resource "aws_lambda_function" "near" {}
            resource "aws_lambda_function" "far" { provider = aws.global }
            resource "aws_wafv2_web_acl" "a" { scope = "CLOUDFRONT" }
            #^ warning: must be in us-east-1
            resource "aws_wafv2_web_acl" "b" { scope = "REGIONAL" }
            data "aws_acm_certificate" "a" {}
            resource "aws_cloudfront_distribution" "a" {
              viewer_certificate { acm_certificate_arn = data.aws_acm_certificate.a.arn }
            #                                            ^ warning: is in eu-west-1
              default_cache_behavior {
                lambda_function_association { lambda_arn = aws_lambda_function.far.qualified_arn }
                lambda_function_association { lambda_arn = aws_lambda_function.near.qualified_arn }
            #                                              ^ warning: only what is in us-east-1
                lambda_function_association { lambda_arn = "arn:aws:lambda:eu-west-2:123456789012:function:a:1" }
            #                                              ^ warning: this ARN is in eu-west-2
              }
            }
            resource "aws_cloudwatch_log_delivery_source" "a" { resource_arn = aws_cloudfront_distribution.a.arn }
            #                                                                  ^ warning: is in us-east-1
            "#,
        );
    }

    #[test]
    fn through_a_module_but_not_for_an_unknown_region_or_a_key_of_many() {
        check(
            &RULE,
            r#"
            provider "aws" { region = "eu-west-1" }
            provider "aws" {
              alias  = "far"
              region = "us-west-2"
            }
            provider "aws" { alias = "unknown" }
            resource "aws_vpc" "a" {}
            resource "aws_subnet" "a" {
              provider = aws.unknown
              vpc_id   = aws_vpc.a.id
            }
            resource "aws_kms_key" "a" { multi_region = true }
            resource "aws_kms_alias" "a" {
              provider      = aws.far
              target_key_id = aws_kms_key.a.key_id
            }
            module "a" {
              source    = "./a"
              providers = { aws = aws.far }
              vpc       = aws_vpc.a.id
            #             ^ warning: only what is in us-west-2
            }
            #- a/main.tf
            variable "vpc" { type = string }
            resource "aws_security_group" "a" { vpc_id = var.vpc }
            "#,
        );
    }

    #[test]
    fn a_subnet_of_azure_is_where_its_network_is() {
        check(
            &RULE,
            r#"
            resource "azurerm_resource_group" "a" { location = "West Europe" }
            resource "azurerm_virtual_network" "a" {
              name     = "a"
              location = azurerm_resource_group.a.location
            }
            resource "azurerm_subnet" "a" { virtual_network_name = "a" }
            resource "azurerm_network_interface" "a" {
              for_each = toset(["westeurope", "northeurope"])
              location = each.key
              ip_configuration { subnet_id = azurerm_subnet.a.id }
            #                                ^ warning: only what is in northeurope
            }
            "#,
        );
    }
}
