# GitHub. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against the bundled schema of integrations/github, and GitHub's REST paths, in which an
# owner's repository and an organization's team are named by their names alone.

resource "github_repository" "github_team" {
  unique "name" {
    value       = self.name
    ignore_case = true
  }
}

resource "github_actions_secret" {
  unique "name" {
    value       = self.secret_name
    within      = [self.repository]
    ignore_case = true
  }
}

resource "github_actions_variable" {
  unique "name" {
    value       = self.variable_name
    within      = [self.repository]
    ignore_case = true
  }
}
