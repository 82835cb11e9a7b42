# Clusters before 1.3 had no owner references.
# want ReplicationController/web selects Pod/web-a
{apiVersion: v1, kind: ReplicationController, metadata: {name: web, namespace: demo}, spec: {selector: {app: web}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web-a, namespace: demo, labels: {app: web}}}
