apiVersion: v2
name: kcpedia
description: Search and watch every workspace of a kcp through one read-only Kubernetes API
type: application
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [kcp, search, postgres]
