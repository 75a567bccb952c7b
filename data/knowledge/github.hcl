# GitHub. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against the bundled schema of integrations/github, in which these names and the provider's
# owner are all that identifies each object.

resource "github_repository" "github_team" {
  unique "name" {
    value = self.name
  }
}

resource "github_actions_secret" {
  unique "name" {
    value  = self.secret_name
    within = [self.repository]
  }
}

resource "github_actions_variable" {
  unique "name" {
    value  = self.variable_name
    within = [self.repository]
  }
}
