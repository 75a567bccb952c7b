//! The blocks and arguments of Stacks and of query files.
//!
//! Component files and query files are as `internal/stacks/stackconfig` and `internal/configs/query_file.go` of
//! Terraform 1.17 read them. Deployment files are as hashicorp/terraform-schema d277c2a lists them. Only HCP Terraform
//! reads those, so their blocks take further arguments.

use super::ConstantType::*;
use super::Kind::*;
use super::blocks::{
    COUNT, DEPENDS_ON, DESCRIPTION, DYNAMIC, FOR_EACH, IS_EPHEMERAL, LOCALS, PRECONDITION, PROVIDER,
    REQUIRED_PROVIDERS, SENSITIVE, VALIDATION, VARIABLE,
};
use super::{ArgumentSpec, BlockSpec, argument, block};

const SOURCE: ArgumentSpec =
    argument("source", Constant(Text), "A path that starts with `./` or `../`, or a remote address.").required();
const VERSION: ArgumentSpec = argument("version", Constant(Text), "The versions in a registry that may be used.");
const INPUTS: ArgumentSpec = argument("inputs", Expression, "A value for each variable.");
const PROVIDERS: ArgumentSpec = argument("providers", Expression, "The provider configurations that the module gets.");
const TYPE: ArgumentSpec = argument("type", Type, "The type that the value is converted to.").required();

pub static COMPONENT_FILE: BlockSpec = BlockSpec {
    arguments: &[argument("language", Unchecked, "The edition of the language.")],
    blocks: &[
        &COMPONENT,
        &STACK,
        &STACK_PROVIDER,
        &REQUIRED_PROVIDERS,
        &STACK_VARIABLE,
        &LOCALS,
        &STACK_OUTPUT,
        &REMOVED,
    ],
    ..block("", "A Stack's component file.")
};

static COMPONENT: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[SOURCE, VERSION, FOR_EACH, INPUTS, PROVIDERS, DEPENDS_ON],
    ..block("component", "A module that is planned and applied as one part of the Stack.")
};

static STACK: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[SOURCE, VERSION, FOR_EACH, INPUTS, DEPENDS_ON],
    ..block("stack", "Embeds the components of another Stack.")
};

static STACK_PROVIDER: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    arguments: &[FOR_EACH],
    blocks: &[&CONFIG],
    ..block("provider", "Configures a provider for components.")
};

static CONFIG: BlockSpec =
    BlockSpec { blocks: &[&DYNAMIC], open: true, single: true, ..block("config", "The arguments for the provider.") };

static STACK_VARIABLE: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        TYPE,
        argument("default", Constant(Anything), "The value when none is given."),
        DESCRIPTION,
        SENSITIVE,
        IS_EPHEMERAL,
    ],
    blocks: &[&VALIDATION],
    ..block("variable", "An input of the Stack, which each deployment gives.")
};

static STACK_OUTPUT: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[TYPE, argument("value", Expression, "The result.").required(), DESCRIPTION, SENSITIVE, IS_EPHEMERAL],
    blocks: &[&PRECONDITION],
    ..block("output", "A result of the Stack.")
};

static REMOVED: BlockSpec = BlockSpec {
    arguments: &[
        argument("from", Unchecked, "The address that it had.").required(),
        SOURCE,
        VERSION,
        FOR_EACH,
        INPUTS,
        PROVIDERS,
    ],
    blocks: &[&REMOVED_LIFECYCLE],
    ..block("removed", "Takes a component out of the Stack.")
};

static REMOVED_LIFECYCLE: BlockSpec = BlockSpec {
    arguments: &[argument("destroy", Constant(Flag), "With false, its objects are forgotten rather than destroyed.")],
    single: true,
    ..block("lifecycle", "What becomes of the component's objects.")
};

pub static DEPLOYMENT_FILE: BlockSpec = BlockSpec {
    blocks: &[
        &DEPLOYMENT,
        &DEPLOYMENT_GROUP,
        &AUTO_APPROVE,
        &IDENTITY_TOKEN,
        &STORE,
        &LOCALS,
        &PUBLISH_OUTPUT,
        &UPSTREAM_INPUT,
        &ORCHESTRATE,
    ],
    ..block("", "A Stack's deployment file.")
};

static DEPLOYMENT: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        INPUTS,
        argument("deployment_group", Expression, "The group whose rules approve its plans."),
        argument("destroy", Expression, "With true, all that it has made is destroyed."),
    ],
    open: true,
    ..block("deployment", "One instance of the Stack, with a state of its own.")
};

static DEPLOYMENT_GROUP: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("auto_approve_checks", Expression, "The rules that must hold for a plan to be approved unasked."),
        argument("failure_tolerance", Expression, "How many of its deployments may fail."),
        argument("eager_plan", Expression, "Whether its deployments are planned at once."),
    ],
    open: true,
    ..block("deployment_group", "Deployments that share rules.")
};

static AUTO_APPROVE: BlockSpec = BlockSpec {
    labels: &["name"],
    blocks: &[&CHECK],
    open: true,
    ..block("deployment_auto_approve", "A rule for approving a plan unasked.")
};

static ORCHESTRATE: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    blocks: &[&CHECK],
    open: true,
    ..block("orchestrate", "The older form of `deployment_auto_approve`.")
};

static CHECK: BlockSpec = BlockSpec {
    arguments: &[
        argument("condition", Expression, "What must be true of `context`.").required(),
        argument("reason", Expression, "What to say when it is not."),
    ],
    open: true,
    ..block("check", "A condition on a plan.")
};

static IDENTITY_TOKEN: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[argument("audience", Expression, "Who the token is meant for.")],
    open: true,
    ..block("identity_token", "A token with which a provider signs in, as `jwt`.")
};

static STORE: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    arguments: &[
        argument("id", Expression, "The ID of the variable set."),
        argument("name", Expression, "The name of the variable set, instead of `id`."),
        argument("category", Expression, "Which of its variables to read: `terraform` or `env`."),
    ],
    open: true,
    ..block("store", "Values that are kept outside the configuration.")
};

static PUBLISH_OUTPUT: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[argument("value", Expression, "The result.").required(), DESCRIPTION],
    open: true,
    evaluated: false,
    ..block("publish_output", "A value for other Stacks to read.")
};

static UPSTREAM_INPUT: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("type", Constant(Text), "What it reads, which is `stack`.").required(),
        argument("source", Expression, "The address of the other Stack.").required(),
    ],
    open: true,
    ..block("upstream_input", "Reads what another Stack publishes.")
};

pub static QUERY_FILE: BlockSpec =
    BlockSpec { blocks: &[&LIST, &PROVIDER, &VARIABLE, &LOCALS], ..block("", "A query file.") };

static LIST: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    arguments: &[
        argument("provider", Provider, "The provider configuration to ask.").required(),
        COUNT,
        FOR_EACH,
        argument("include_resource", Expression, "With true, each result has all its attributes."),
        argument("limit", Expression, "How many results to list at most."),
    ],
    blocks: &[&CONFIG],
    ..block("list", "Finds the existing objects of a type.")
};
