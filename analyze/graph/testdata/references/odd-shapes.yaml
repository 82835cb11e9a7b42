# want Pod/p runs Image/lone:1
{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: demo, ownerReferences: [{}, {kind: Job}]},
 spec: {containers: {image: 'lone:1', env: 7}, volumes: [null, 3, [[]], {configMap: []}, {secret: {secretName: {}}}], imagePullSecrets: [{}], serviceAccountName: 5}}
---
{apiVersion: v1, kind: Pod, metadata: {name: q, namespace: demo}, spec: broken}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: bad, namespace: demo},
 spec: {podSelector: {matchExpressions: [{key: a, operator: Near}]}, ingress: [{from: [{podSelector: {matchExpressions: [{key: a, operator: Near}]}}]}], egress: 1}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i, namespace: demo}, spec: {rules: [null, {http: null}], defaultBackend: {resource: {name: nameless-kind}}}}
---
{apiVersion: example.net/v1, kind: Widget, metadata: {name: w}, spec: [[{secretRef: null}], {ref: {}}, {'': {Ref: ''}}]}
