//! The blocks and arguments of the language itself, as of Terraform 1.16 and OpenTofu 1.13.

use super::ConstantType::*;
use super::Dialect::*;
use super::Kind::*;
use super::{ArgumentSpec, BlockSpec, argument, block};

pub(super) const COUNT: ArgumentSpec = argument("count", Expression, "How many instances to make.");
pub(super) const FOR_EACH: ArgumentSpec =
    argument("for_each", Expression, "A map or a set of strings, with an instance for each key.");
pub(super) const DEPENDS_ON: ArgumentSpec =
    argument("depends_on", References, "What must be applied first, though nothing here refers to it.");
const WITH_PROVIDER: ArgumentSpec = argument("provider", Provider, "The provider configuration to use.");
pub(super) const DESCRIPTION: ArgumentSpec = argument("description", Constant(Text), "What it is for.");
const ENABLED: ArgumentSpec = argument("enabled", Expression, "Whether the one instance exists.").only(OpenTofu);
pub(super) const SENSITIVE: ArgumentSpec = argument("sensitive", Constant(Flag), "Hides the value in plans and logs.");
pub(super) const IS_EPHEMERAL: ArgumentSpec =
    argument("ephemeral", Constant(Flag), "Keeps the value out of plans and states.").since(10);
const DEPRECATED: ArgumentSpec =
    argument("deprecated", Constant(Text), "A warning for callers that still use it.").since(15);
const CONDITION: &[ArgumentSpec] = &[
    argument("condition", Expression, "What must be true.").required(),
    argument("error_message", Expression, "What to say when it is not.").required(),
];

pub static CONFIGURATION: BlockSpec = BlockSpec {
    blocks: &[
        &TERRAFORM, &PROVIDER, &VARIABLE, &LOCALS, &OUTPUT, &RESOURCE, &DATA, &EPHEMERAL, &ACTION, &MODULE, &MOVED,
        &IMPORT, &REMOVED, &CHECK, &LANGUAGE,
    ],
    ..block("", "A configuration file.")
};

static TERRAFORM: BlockSpec = BlockSpec {
    arguments: &[
        argument("required_version", Constant(Text), "The versions of Terraform that may run this module."),
        argument("experiments", Unchecked, "Experimental features to turn on."),
        argument("language", Unchecked, "The edition of the language."),
    ],
    blocks: &[&REQUIRED_PROVIDERS, &BACKEND, &CLOUD, &STATE_STORE, &PROVIDER_META, &ENCRYPTION],
    ..block("terraform", "Settings of Terraform itself.")
};

pub(super) static REQUIRED_PROVIDERS: BlockSpec = BlockSpec {
    open: true,
    evaluated: false,
    ..block("required_providers", "The source and versions of each provider.")
};

static BACKEND: BlockSpec = BlockSpec {
    labels: &["type"],
    open: true,
    evaluated: false,
    single: true,
    ..block("backend", "Where the state is kept.")
};

static CLOUD: BlockSpec =
    BlockSpec { open: true, evaluated: false, single: true, since: 1, ..block("cloud", "Runs in HCP Terraform.") };

static STATE_STORE: BlockSpec = BlockSpec {
    labels: &["type"],
    open: true,
    evaluated: false,
    single: true,
    ..block("state_store", "Keeps the state through a provider.")
};

static PROVIDER_META: BlockSpec = BlockSpec {
    labels: &["provider"],
    open: true,
    evaluated: false,
    ..block("provider_meta", "What this module tells a provider about itself.")
};

static ENCRYPTION: BlockSpec = BlockSpec {
    open: true,
    evaluated: false,
    single: true,
    dialect: Some(OpenTofu),
    ..block("encryption", "Encrypts states and plans.")
};

static LANGUAGE: BlockSpec = BlockSpec {
    arguments: &[
        argument("edition", Unchecked, "The edition of the language."),
        argument("experiments", Unchecked, "Experimental features to turn on."),
    ],
    blocks: &[&COMPATIBLE_WITH],
    dialect: Some(OpenTofu),
    ..block("language", "The edition and versions that this module is written for.")
};

static COMPATIBLE_WITH: BlockSpec = BlockSpec {
    arguments: &[argument("opentofu", Constant(Text), "The versions of OpenTofu that may run this module.")],
    open: true,
    evaluated: false,
    ..block("compatible_with", "The versions of each program that may run this module.")
};

pub static PROVIDER: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("alias", Constant(Text), "Names this configuration, to tell it from the default one."),
        argument("version", Constant(Text), "Deprecated: use `required_providers`."),
        argument("for_each", Expression, "A map or a set of strings, with a configuration for each key.")
            .only(OpenTofu),
    ],
    blocks: &[&DYNAMIC, &ESCAPE],
    open: true,
    ..block("provider", "Configures a provider.")
};

pub(super) static VARIABLE: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("type", Type, "The type that a value is converted to."),
        argument("default", Constant(Anything), "The value when none is given."),
        DESCRIPTION,
        SENSITIVE,
        argument("nullable", Constant(Flag), "With false, a null input takes the default.").since(1),
        IS_EPHEMERAL,
        DEPRECATED,
        argument("const", Constant(Flag), "Lets module sources use it, as it must be known at `init`.").since(15),
    ],
    blocks: &[&VALIDATION],
    ..block("variable", "An input of this module.")
};

pub(super) static VALIDATION: BlockSpec =
    BlockSpec { arguments: CONDITION, ..block("validation", "A rule that the value must meet.") };

pub(super) static PRECONDITION: BlockSpec = BlockSpec {
    arguments: CONDITION,
    since: 2,
    ..block("precondition", "Checked before this is planned; failing stops the whole plan.")
};

static POSTCONDITION: BlockSpec = BlockSpec {
    arguments: CONDITION,
    since: 2,
    ..block("postcondition", "Checked once this is planned or read; failing stops what depends on it.")
};

pub(super) static ASSERT: BlockSpec = BlockSpec { arguments: CONDITION, ..block("assert", "What should be true.") };

pub(super) static LOCALS: BlockSpec = BlockSpec { open: true, ..block("locals", "Names for values.") };

static OUTPUT: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("value", Expression, "The result.").required(),
        argument("type", Type, "The type that the value is converted to.").only(Terraform).since(15),
        DESCRIPTION,
        SENSITIVE,
        IS_EPHEMERAL,
        DEPRECATED,
        DEPENDS_ON,
    ],
    blocks: &[&PRECONDITION],
    ..block("output", "A result of this module.")
};

pub static RESOURCE: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    arguments: &[COUNT, FOR_EACH, WITH_PROVIDER, DEPENDS_ON],
    blocks: &[&LIFECYCLE, &PROVISIONER, &CONNECTION, &DYNAMIC, &ESCAPE],
    open: true,
    ..block("resource", "An object that Terraform creates and manages.")
};

static DATA: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    arguments: &[COUNT, FOR_EACH, WITH_PROVIDER, DEPENDS_ON],
    blocks: &[&READ_LIFECYCLE, &DYNAMIC, &ESCAPE],
    open: true,
    ..block("data", "Reads an object that is managed elsewhere.")
};

static EPHEMERAL: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    arguments: &[COUNT, FOR_EACH, WITH_PROVIDER, DEPENDS_ON],
    blocks: &[&READ_LIFECYCLE, &DYNAMIC, &ESCAPE],
    open: true,
    since: 10,
    ..block("ephemeral", "A value that is opened for one run and never stored.")
};

static ACTION: BlockSpec = BlockSpec {
    labels: &["type", "name"],
    arguments: &[COUNT, FOR_EACH, WITH_PROVIDER],
    blocks: &[&ACTION_CONFIG],
    dialect: Some(Terraform),
    since: 14,
    ..block("action", "An operation that a provider runs on request.")
};

static ACTION_CONFIG: BlockSpec =
    BlockSpec { blocks: &[&DYNAMIC], open: true, single: true, ..block("config", "The arguments of the action.") };

static LIFECYCLE: BlockSpec = BlockSpec {
    arguments: &[
        argument("create_before_destroy", Constant(Flag), "Creates the replacement before destroying the old object."),
        // Terraform takes only a constant, which `other-dialect` reports.
        argument("prevent_destroy", Expression, "Refuses any plan that destroys the object."),
        argument("ignore_changes", AttributePaths, "Arguments whose later changes are not applied, or `all`."),
        argument("replace_triggered_by", References, "Resources whose changes replace this one.").since(2),
        ENABLED,
        argument("destroy", Constant(Flag), "With false, the object is forgotten rather than destroyed.").since(16),
    ],
    blocks: &[&PRECONDITION, &POSTCONDITION, &ACTION_TRIGGER],
    single: true,
    ..block("lifecycle", "How changes to this resource are planned.")
};

static READ_LIFECYCLE: BlockSpec = BlockSpec {
    arguments: &[ENABLED],
    blocks: &[&PRECONDITION, &POSTCONDITION],
    single: true,
    ..block("lifecycle", "Conditions on this block.")
};

static ACTION_TRIGGER: BlockSpec = BlockSpec {
    arguments: &[
        argument("events", Unchecked, "When to run, such as `after_create`.").required(),
        argument("actions", References, "The actions to run.").required(),
        argument("condition", Expression, "Whether to run them."),
        argument("on_failure", Keyword(&["halt", "taint", "continue"]), "What a failed action does to the apply.")
            .since(16),
    ],
    dialect: Some(Terraform),
    since: 14,
    ..block("action_trigger", "Runs actions when this resource changes.")
};

pub static PROVISIONER: BlockSpec = BlockSpec {
    labels: &["type"],
    arguments: &[
        argument("when", Keyword(&["create", "destroy"]), "When it runs."),
        argument("on_failure", Keyword(&["continue", "fail"]), "Whether its failure fails the apply."),
    ],
    blocks: &[&CONNECTION, &DYNAMIC, &ESCAPE],
    open: true,
    ..block("provisioner", "A step to run once the object is created or before it is destroyed.")
};

static CONNECTION: BlockSpec =
    BlockSpec { open: true, single: true, ..block("connection", "How provisioners reach the machine.") };

pub(super) static DYNAMIC: BlockSpec = BlockSpec {
    labels: &["block"],
    arguments: &[
        argument("for_each", Expression, "The collection.").required(),
        argument("iterator", Keyword(&[]), "The name of the element; by default, that of the block."),
        argument("labels", Expression, "The labels of each block."),
    ],
    blocks: &[&CONTENT],
    ..block("dynamic", "Makes a nested block for each element of a collection.")
};

pub static CONTENT: BlockSpec =
    BlockSpec { blocks: &[&DYNAMIC], open: true, single: true, ..block("content", "The body of each block.") };

static ESCAPE: BlockSpec = BlockSpec {
    blocks: &[&DYNAMIC],
    open: true,
    single: true,
    ..block("_", "Arguments whose names would otherwise be taken as those of Terraform.")
};

pub static NESTED: BlockSpec =
    BlockSpec { blocks: &[&DYNAMIC], open: true, ..block("", "A block that a provider defines.") };

pub static UNCHECKED: BlockSpec =
    BlockSpec { open: true, evaluated: false, ..block("", "A block that tfsight does not look into.") };

pub static MODULE: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("source", Expression, "A path that starts with `./` or `../`, or the address of a remote module.")
            .required(),
        argument("version", Expression, "The versions of a registry module that may be used."),
        COUNT,
        FOR_EACH,
        argument("providers", ProviderMap, "The provider configurations that the module gets."),
        DEPENDS_ON,
        argument("ignore_nested_deprecations", Constant(Flag), "Hides deprecation warnings from inside the module.")
            .only(Terraform)
            .since(15),
    ],
    blocks: &[&MODULE_LIFECYCLE, &ESCAPE],
    open: true,
    ..block("module", "Calls another module.")
};

static MODULE_LIFECYCLE: BlockSpec = BlockSpec {
    arguments: &[ENABLED],
    single: true,
    dialect: Some(OpenTofu),
    ..block("lifecycle", "Whether the module is called.")
};

static MOVED: BlockSpec = BlockSpec {
    arguments: &[
        argument("from", Address, "The old address.").required(),
        argument("to", Address, "The new address.").required(),
    ],
    since: 1,
    ..block("moved", "Keeps an object whose address has changed.")
};

static IMPORT: BlockSpec = BlockSpec {
    arguments: &[
        argument("to", Address, "The instance that will manage it.").required(),
        argument("id", Expression, "The ID that the provider knows it by."),
        argument("identity", Expression, "The attributes that identify it, instead of `id`.").since(12),
        FOR_EACH.since(7),
        WITH_PROVIDER,
    ],
    since: 5,
    ..block("import", "Adopts an object that already exists.")
};

static REMOVED: BlockSpec = BlockSpec {
    arguments: &[argument("from", Address, "The address that it had.").required()],
    blocks: &[&REMOVED_LIFECYCLE, &PROVISIONER, &CONNECTION],
    since: 7,
    ..block("removed", "Stops managing an object.")
};

static REMOVED_LIFECYCLE: BlockSpec = BlockSpec {
    arguments: &[argument("destroy", Constant(Flag), "With false, the object is forgotten rather than destroyed.")],
    single: true,
    ..block("lifecycle", "What becomes of the object.")
};

static CHECK: BlockSpec = BlockSpec {
    labels: &["name"],
    blocks: &[&DATA, &ASSERT],
    since: 5,
    ..block("check", "Assertions that warn without stopping a plan.")
};
