apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wd], categories: [all]}
  versions:
  - name: v1alpha1
    served: true
    storage: false
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    additionalPrinterColumns: [{name: Old, type: string, jsonPath: .spec.color}]
  - name: v1
    served: true
    storage: true
    selectableFields: [{jsonPath: .spec.color}, {jsonPath: .spec.size}, {jsonPath: .spec.shiny}, {jsonPath: .spec.unused}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties: {color: {type: string}, size: {type: integer}, shiny: {type: boolean}, unused: {type: string}}
    additionalPrinterColumns:
    - {name: Color, type: string, jsonPath: .spec.color}
    - {name: Size, type: integer, jsonPath: .spec.size}
    - {name: Shiny, type: boolean, jsonPath: .spec.shiny}
    - {name: Weight, type: number, jsonPath: .spec.weight}
    - {name: Whole weight, type: integer, jsonPath: .spec.weight}
    - {name: Ready, type: string, jsonPath: '.spec.checks[?(@.type=="Ready")].status'}
    - {name: First, type: string, jsonPath: '.spec.checks[*].type'}
    - {name: Seen, type: date, jsonPath: .spec.seen}
    - {name: Parts, type: string, jsonPath: .spec.parts, priority: 1}
    - {name: Zone, type: string, jsonPath: '.metadata.labels.example\.com/zone', priority: 2}
    - {name: Misfit, type: integer, jsonPath: .spec.color}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gateways.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gateway, plural: gateways}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
{apiVersion: example.com/v1, kind: Gateway, metadata: {name: main}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: full, namespace: shop, labels: {example.com/zone: east}}
spec:
  color: red
  size: 3
  shiny: true
  weight: 2.75
  seen: "${ago "100h"}"
  checks: [{type: Synced, status: "False"}, {type: Ready, status: "True"}]
  parts: {b: [1, "<2>"], a: null, tiny: 0.00000001, big: 9007199254740993}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: empty, namespace: shop}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: future, namespace: shop}, spec: {shiny: false, size: 0, weight: 15000000, seen: "${ago "-5m"}", parts: 7}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: odd, namespace: shop-eu}, spec: {color: "two\nlines", weight: heavy, seen: yesterday, checks: none, parts: [a, b]}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: nulls, namespace: shop-eu}, spec: {weight: null, seen: "", parts: null}}
