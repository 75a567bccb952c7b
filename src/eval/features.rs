//! What evaluates differently from one release of Terraform or OpenTofu to another.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u8 {
        /// The side of `&&` or `||` that decides the result absorbs the other's errors.
        const SHORT_CIRCUIT = 1;
        /// `contains` may look for null.
        const NULL_IN_CONTAINS = 1 << 1;
        /// A template may render another.
        const NESTED_TEMPLATES = 1 << 2;
        /// `cidrsubnets` may add more than 32 bits to an IPv6 prefix.
        const LONG_SUBNETS = 1 << 3;
        /// In YAML, `<<` may merge a sequence of mappings.
        const YAML_MERGES_SEVERAL = 1 << 4;
    }
}

impl Features {
    pub const ONLY_OPENTOFU: Features =
        Features::NESTED_TEMPLATES.union(Features::LONG_SUBNETS).union(Features::YAML_MERGES_SEVERAL);

    /// The others, each with the minor version of Terraform 1 that brought it.
    pub const ADDED_IN_TERRAFORM: [(Features, u64); 2] =
        [(Features::SHORT_CIRCUIT, 12), (Features::NULL_IN_CONTAINS, 16)];

    /// Outside a module no `required_version` can choose, and expressions fail where Terraform 1.15 has them fail.
    pub const WITHOUT_A_MODULE: Features = Features::SHORT_CIRCUIT.union(Features::NESTED_TEMPLATES);
}
