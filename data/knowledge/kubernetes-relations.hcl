# How the objects of Kubernetes relate. docs/knowledge.md has the format.
#
# Checked on 2026-12-29 against the resource pages of kubernetes and helm, whose import IDs are a namespace and a name.

resource "kubernetes_namespace" "kubernetes_namespace_v1" {
  unique "name" {
    value = self.metadata[0].name
    among = "namespaces"
  }
}

resource "kubernetes_secret" "kubernetes_secret_v1" {
  unique "name" {
    value  = self.metadata[0].name
    within = [self.metadata[0].namespace]
    among  = "secrets"
  }
}

resource "kubernetes_config_map" "kubernetes_config_map_v1" {
  unique "name" {
    value  = self.metadata[0].name
    within = [self.metadata[0].namespace]
    among  = "config maps"
  }
}

resource "kubernetes_service_account" "kubernetes_service_account_v1" {
  unique "name" {
    value  = self.metadata[0].name
    within = [self.metadata[0].namespace]
    among  = "service accounts"
  }
}

resource "kubernetes_service" "kubernetes_service_v1" {
  unique "name" {
    value  = self.metadata[0].name
    within = [self.metadata[0].namespace]
    among  = "services"
  }
}

resource "kubernetes_deployment" "kubernetes_deployment_v1" {
  unique "name" {
    value  = self.metadata[0].name
    within = [self.metadata[0].namespace]
    among  = "deployments"
  }
}

resource "helm_release" {
  unique "name" {
    value  = self.name
    within = [self.namespace]
  }
}
